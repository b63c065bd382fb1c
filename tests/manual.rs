//! The man pages and the shell completions.

use std::process::Command;

const BINARY: &str = env!("CARGO_BIN_EXE_stowline");

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_page_that_the_main_one_names_is_written() {
    let folder = tempfile::tempdir().unwrap();
    output(Command::new(BINARY).args(["manual", "--output"]).arg(folder.path()));
    let page = output(Command::new(BINARY).arg("manual"));
    assert!(
        page.contains("EXIT STATUS")
            && page == std::fs::read_to_string(folder.path().join("stowline.1")).unwrap()
    );
    let named: Vec<&str> = page.lines().filter_map(|line| line.strip_suffix("(1)")).collect();
    assert!(named.contains(&r"stowline\-pack"));
    for name in named {
        assert!(folder.path().join(name.replace('\\', "") + ".1").exists(), "{name}");
    }
}

#[test]
fn bash_completes_the_name_of_a_container() {
    let script = r#"source <("$0" manual --completions bash)
        COMP_WORDS=(stowline pack -c 40); COMP_CWORD=3; _stowline stowline 40 -c; echo "${COMPREPLY[@]}""#;
    assert_eq!(output(Command::new("bash").args(["-c", script, BINARY])), "40ft 40hc\n");
}
