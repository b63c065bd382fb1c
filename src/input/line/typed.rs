//! Sizes as people type them: `[id] sizes [weight] [options]`.

use super::{Entry, LineError, gs1};
use crate::cargo::{Length, LengthUnit, Size, Units, Up, Weight, WeightUnit};
use crate::input::number::{self, fold, split_unit};
use crate::text::quoted;

const EXAMPLE: &str = "give length, width and height, such as 60x40x30";
/// A shorter run of digits is a slip of the hand, not a barcode.
const SHORTEST_CODE: usize = 4;

/// After the sizes, the number beside one of these would otherwise be taken for the weight.
const COUNTS: [&str; 10] =
    ["qty", "quantity", "pcs", "pieces", "boxes", "cartons", "units", "数量", "件", "箱"];

/// A number and the unit written after it.
#[derive(Debug, Clone, Default)]
struct Amount {
    number: String,
    unit: String,
}

#[derive(Debug, Clone)]
enum Token {
    Amount(Amount),
    /// The sign between two sides.
    By,
    Word(String),
    /// Text in double quotes, which is always an id.
    Quoted(String),
}

/// Reads three sides and nothing else, such as `587x233x220` or `24 x 16 x 12 in`.
pub fn size(text: &str, unit: LengthUnit) -> Result<Size, LineError> {
    let entry = parse(text.trim(), Units { length: unit, ..Units::default() })?;
    let alone = entry == Entry { size: entry.size, ..Entry::default() };
    entry.size.filter(|_| alone).ok_or_else(|| format!("{} is not a size; {EXAMPLE}", quoted(text)).into())
}

/// An id as it must be typed: in quotes unless it reads as one plain word.
pub(super) fn id(text: &str) -> String {
    let word = text.starts_with(char::is_alphabetic) && !text.contains([',', ';', '=', ':']);
    let back = parse(&format!("{text} 1x1x1"), Units::default()).ok().and_then(|entry| entry.id);
    if word && back.as_deref() == Some(text) {
        text.to_owned()
    } else {
        serde_json::Value::from(text).to_string()
    }
}

pub(super) fn parse(line: &str, units: Units) -> Result<Entry, LineError> {
    let mut tokens = tokens(line)?;
    if !line.contains(char::is_whitespace) && matches!(tokens[..], [Token::Word(_) | Token::Amount(_)]) {
        let slip = matches!(&tokens[0], Token::Amount(amount)
            if amount.number.contains(['.', ',']) || amount.number.len() < SHORTEST_CODE);
        return if slip {
            Err(format!("one number is not enough; {EXAMPLE}").into())
        } else {
            Ok(gs1::barcode(line))
        };
    }
    let comma = tokens
        .iter()
        .any(|token| matches!(token, Token::Amount(a) if number::evident_mark(&a.number) == Some(',')));
    let reader = Reader { units, comma };
    let mut entry = Entry::default();
    reader.take_options(&mut tokens, &mut entry)?;

    let (before, after) = match sides(&tokens)? {
        Some((range, sides)) => {
            entry.size = Some(reader.size(sides)?);
            (&tokens[..range.start], &tokens[range.end..])
        }
        None => tokens.split_at(tokens.len().min(1)),
    };
    let mut names: Vec<String> = Vec::new();
    for token in before {
        match token {
            Token::Amount(amount) if amount.is_weight() && entry.weight.is_none() => {
                entry.weight = Some(reader.weight(amount)?)
            }
            _ => names.push(token.text()),
        }
    }
    for token in after {
        match token {
            Token::Amount(amount) if entry.weight.is_none() && (amount.is_weight() || amount.is_small()) => {
                entry.weight = Some(reader.weight(amount)?);
            }
            Token::Word(word)
                if COUNTS.contains(&word.trim_end_matches([':', '.']).to_lowercase().as_str()) =>
            {
                return Err("a line holds one box; put quantities in a box list".to_owned().into());
            }
            _ if names.is_empty() && token.could_be_id() => names.push(token.text()),
            _ if entry.size.is_none() => return Err(EXAMPLE.to_owned().into()),
            _ => {
                let known = "after the sizes come a weight, up, fragile, top=20kg or stop=2";
                return Err(format!("{} is not understood; {known}", quoted(&token.text())).into());
            }
        }
    }
    entry.weight = entry.weight.filter(|weight| weight.0 > 0);
    if !names.is_empty() {
        if entry.id.is_some() {
            return Err(format!("{} would be a second id", quoted(&names.join(" "))).into());
        }
        entry.id = Some(names.join(" "));
    }
    if entry.size.is_some() {
        return Ok(entry);
    }
    // A barcode may come with a weight or options, but `60 40` is two sizes.
    let bare = after.iter().any(|token| matches!(token, Token::Amount(amount) if !amount.is_weight()));
    match entry.id.take() {
        Some(code) if !bare && code.chars().count() >= SHORTEST_CODE => Ok(gs1::barcode(&code).or(entry)),
        _ => Err(EXAMPLE.to_owned().into()),
    }
}

impl Amount {
    /// `None` unless `text` is a number with no unit or a known one.
    fn read(text: &str) -> Option<Self> {
        let (number, unit) = split_unit(text);
        let amount = Self { number: number.into(), unit: unit.into() };
        (number.contains(|c: char| c.is_ascii_digit()) && (unit.is_empty() || is_unit(unit)))
            .then_some(amount)
    }

    fn is_weight(&self) -> bool {
        self.unit.parse::<WeightUnit>().is_ok()
    }

    /// Whether it is bare, and too short to be a barcode.
    fn is_small(&self) -> bool {
        self.unit.is_empty() && self.number.split(['.', ',']).next().is_some_and(|whole| whole.len() <= 6)
    }
}

impl Token {
    fn text(&self) -> String {
        match self {
            Self::Amount(amount) => format!("{}{}", amount.number, amount.unit),
            Self::By => "x".into(),
            Self::Word(text) | Self::Quoted(text) => text.clone(),
        }
    }

    /// After the sizes, a mistyped option or weight must not pass for an id.
    fn could_be_id(&self) -> bool {
        match self {
            Self::Quoted(_) => true,
            Self::By => false,
            Self::Amount(amount) => amount.unit.is_empty() && !amount.is_small(),
            Self::Word(word) => {
                let (number, unit) = split_unit(word);
                let lower = word.to_lowercase();
                (number.is_empty() || unit.len() > 3)
                    && !word.contains('=')
                    && !["frag", "frg", "upr"].iter().any(|start| lower.starts_with(start))
            }
        }
    }
}

fn is_unit(text: &str) -> bool {
    text.parse::<LengthUnit>().is_ok() || text.parse::<WeightUnit>().is_ok()
}

fn tokens(line: &str) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut rest = line;
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ';' | '|' | '；');
    loop {
        rest = rest.trim_start_matches(|c| is_gap(c) || c == ',');
        if rest.is_empty() {
            return Ok(tokens);
        }
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        if let Some(Ok(text)) = rest.starts_with('"').then(|| strings.next()).flatten() {
            tokens.push(Token::Quoted(text));
            rest = &rest[strings.byte_offset()..];
            continue;
        }
        let (chunk, later) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
        rest = later;
        let chunk = chunk.trim_end_matches([',', '，']);
        let pieces: Vec<&str> = chunk.split([',', '，']).collect();
        if pieces.len() < 3 || push_sides(&fold(chunk), &mut Vec::new()) > 1 {
            push(chunk, &mut tokens);
        } else if pieces.len() > 3
            && pieces.iter().all(|piece| piece.bytes().all(|byte| byte.is_ascii_digit()))
        {
            return Err(format!("{} could hold a decimal comma; put x between the sizes", quoted(chunk)));
        } else {
            pieces.into_iter().filter(|piece| !piece.is_empty()).for_each(|piece| push(piece, &mut tokens));
        }
    }
}

/// Adds the tokens of a run such as `60,5x40x`, and tells how many. It adds none for other text.
fn push_sides(run: &str, tokens: &mut Vec<Token>) -> usize {
    let mut found = Vec::new();
    for (index, part) in run.split(['x', 'X', '*']).enumerate() {
        found.extend((index > 0).then_some(Token::By));
        match Amount::read(part) {
            Some(amount) => found.push(Token::Amount(amount)),
            None if part.is_empty() => {}
            // Once two sides have come, a bad one is a typo and the run is no barcode.
            None if found.len() >= 4 || (found.len() == 2 && run.matches(['x', 'X', '*']).count() == 2) => {
                found.push(Token::Word(part.into()));
            }
            None => return 0,
        }
    }
    let long = |token: &Token| matches!(token, Token::Amount(a) if a.unit.is_empty() && !a.is_small());
    if matches!(found.len(), 2 | 3) && found.iter().any(long) {
        return 0;
    }
    let count = found.len();
    tokens.append(&mut found);
    count
}

fn push(chunk: &str, tokens: &mut Vec<Token>) {
    let folded = fold(chunk);
    match (tokens.last_mut(), Amount::read(&folded)) {
        (Some(Token::Amount(last)), None) if last.unit.is_empty() && is_unit(&folded) => {
            last.unit = folded.into()
        }
        (Some(Token::Amount(_)), None) if folded.eq_ignore_ascii_case("by") => tokens.push(Token::By),
        _ => {
            let first = tokens.len();
            // An x joins sides only after a number; elsewhere it starts an id such as `X100`.
            let id = folded.starts_with(['x', 'X'])
                && !matches!(tokens.last(), Some(Token::Amount(last)) if !last.is_weight());
            if id || push_sides(&folded, tokens) == 0 {
                tokens.push(Token::Word(chunk.into()));
            }
            // The fraction of `24 1/2` joins the whole number before it.
            if let Some([Token::Amount(whole), Token::Amount(part), ..]) =
                first.checked_sub(1).map(|at| &mut tokens[at..])
                && whole.unit.is_empty()
                && part.number.contains('/')
            {
                part.number = format!("{} {}", whole.number, part.number);
                tokens.remove(first - 1);
            }
        }
    }
}

type Sides<'a> = (std::ops::Range<usize>, [&'a Amount; 3]);

/// Finds the three sides: those joined by `x`, or else the first three numbers in a row.
fn sides(tokens: &[Token]) -> Result<Option<Sides<'_>>, String> {
    let is_by = |token: &Token| matches!(token, Token::By);
    if let Some(start) = tokens.windows(2).position(|pair| matches!(pair, [Token::Amount(_), Token::By])) {
        return match &tokens[start..] {
            [_, _, _, _, _, Token::By, ..] => Err(format!("there are more than three sizes; {EXAMPLE}")),
            [Token::Amount(a), Token::By, Token::Amount(b), Token::By, Token::Amount(c), ..]
                if !tokens[..start].iter().any(is_by) =>
            {
                Ok(Some((start..start + 5, [a, b, c])))
            }
            [_, _, Token::Word(word), ..] | [_, _, _, Token::By, Token::Word(word), ..] => {
                Err(format!("{} is not a size; {EXAMPLE}", quoted(word)))
            }
            _ => Err(format!("a size is missing; {EXAMPLE}")),
        };
    }
    let side = |at: usize| match tokens.get(at) {
        Some(Token::Amount(amount)) if !amount.is_weight() => Some(amount),
        _ => None,
    };
    let Some(mut start) = (0..tokens.len()).find(|&at| (at..at + 3).all(|at| side(at).is_some())) else {
        return Ok(None);
    };
    // A leading number is an id when it looks like a code, or when a weight follows four numbers.
    let code = side(start).is_some_and(|first| {
        first.unit.is_empty()
            && !first.number.contains(['.', ','])
            && (first.number.len() > 5 || first.number.starts_with('0'))
    });
    if start == 0 && side(3).is_some() && (code || matches!(tokens.get(4), Some(Token::Amount(_)))) {
        start = 1;
    }
    let found = || Some([side(start)?, side(start + 1)?, side(start + 2)?]);
    Ok(found().map(|sides| (start..start + 3, sides)))
}

struct Reader {
    units: Units,
    /// Some number in the line has a decimal comma beyond doubt.
    comma: bool,
}

impl Reader {
    /// A side with no unit takes that of the next side that has one, else of the last.
    fn size(&self, sides: [&Amount; 3]) -> Result<Size, String> {
        let side = |at: usize| {
            let name = ["length", "width", "height"][at];
            let written = sides[at..].iter().chain(sides.iter().rev()).find(|side| !side.unit.is_empty());
            let unit = written.map_or(Ok(self.units.length), |side| side.unit.parse());
            let number = number::typed(&sides[at].number, self.comma)?;
            match unit.and_then(|unit| Length::parse(&number, unit)) {
                Ok(Length(0)) => Err(format!("{name} is 0; give a {name} above 0")),
                read => read.map_err(|error| format!("{name}: {error}")),
            }
        };
        Size::new(side(0)?, side(1)?, side(2)?).ok_or_else(|| EXAMPLE.into())
    }

    fn weight(&self, amount: &Amount) -> Result<Weight, String> {
        let unit = if amount.unit.is_empty() { Ok(self.units.weight) } else { amount.unit.parse() };
        let number = number::typed(&amount.number, self.comma)?;
        unit.and_then(|unit| Weight::parse(&number, unit)).map_err(|error| format!("weight: {error}"))
    }

    /// Moves `fragile`, `stop 2`, `top=20kg` and the like from `tokens` to `entry`.
    fn take_options(&self, tokens: &mut Vec<Token>, entry: &mut Entry) -> Result<(), String> {
        let mut rest = std::mem::take(tokens).into_iter().peekable();
        while let Some(token) = rest.next() {
            let Token::Word(word) = &token else {
                tokens.push(token);
                continue;
            };
            let (key, written) =
                word.split_once(['=', ':', '：']).map_or((word.as_str(), None), |(k, v)| (k, Some(v)));
            let is = |token: &Token, wanted: &str| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(wanted));
            let key = fold(key).to_lowercase().replace(['-', '_'], "");
            if key == "this" && rest.next_if(|next| is(next, "way") || is(next, "side")).is_some() {
                continue;
            }
            if key == "top" {
                rest.next_if(|next| is(next, "load"));
            }
            let mut amount = |example: &str| {
                let amount = match written.filter(|text| !text.is_empty()) {
                    Some(text) => Amount::read(&fold(text)),
                    None => rest.next().and_then(|next| Amount::read(&next.text())),
                };
                let mut amount = amount.ok_or_else(|| format!("{key} needs a number, such as {example}"))?;
                if amount.unit.is_empty() {
                    amount.unit = rest
                        .next_if(|next| is_unit(&next.text()))
                        .map(|unit| unit.text())
                        .unwrap_or_default();
                }
                Ok::<_, String>(amount)
            };
            match (key.as_str(), written) {
                ("fragile" | "nostack" | "易碎", None) => entry.top_load = Some(Weight(0)),
                ("up" | "upright" | "thiswayup" | "thissideup" | "向上", None) => entry.up = Up::HEIGHT,
                ("up", Some(sides)) => {
                    entry.up = sides.parse().map_err(|cause: String| crate::text::cut(&cause, 120))?
                }
                ("id", Some(id)) if !id.is_empty() => entry.id = Some(id.into()),
                ("top" | "topload", _) => entry.top_load = Some(self.weight(&amount("top=20kg")?)?),
                ("weight", _) => entry.weight = Some(self.weight(&amount("weight=12.5kg")?)?),
                ("stop", _) => {
                    let stop = Token::Amount(amount("stop=2")?).text();
                    entry.stop = Some(stop.parse().map_err(|_| {
                        format!("stop is {}; give a whole number up to 65535", quoted(&stop))
                    })?);
                }
                _ => tokens.push(token),
            }
        }
        Ok(())
    }
}
