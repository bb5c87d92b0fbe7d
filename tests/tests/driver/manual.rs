//! The manual, against the command line that it describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use lockstep_tests::{repository, sandbox};
use serde_json::Value;

/// Each page of the manual, by its file's name.
fn pages() -> BTreeMap<String, String> {
    let mut pages = BTreeMap::new();
    for entry in fs::read_dir(repository().join("docs")).unwrap().map(Result::unwrap) {
        if entry.path().extension().is_some_and(|extension| extension == "md") {
            pages.insert(entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
        }
    }
    pages
}

/// The flags in `text`, such as `-o` and `--output`.
fn flags_in(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.starts_with('-') && word.contains(|c: char| c.is_ascii_alphabetic())).collect()
}

/// Each command's flags, as `--help` lists them. A flag is all its spellings, with the long one last.
fn commands() -> BTreeMap<String, Vec<Vec<String>>> {
    let sandbox = sandbox!();
    let help = sandbox.run(&["--help"]).exits(0).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let mut commands = BTreeMap::new();
    for name in lines.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        let mut flags = Vec::new();
        for line in sandbox.run(&[name, "-h"]).exits(0).stdout.lines().map(str::trim_start) {
            if line.starts_with('-') && !line.starts_with("-h,") {
                flags.push(flags_in(line.split("  ").next().unwrap()).into_iter().map(String::from).collect());
            }
        }
        commands.insert(name.to_owned(), flags);
    }
    assert!(commands["stubs"].contains(&vec!["-o".to_owned(), "--output".to_owned()]), "{commands:?}");
    commands
}

/// Each job's keys in the manifest.
fn keys() -> BTreeMap<String, BTreeSet<String>> {
    let schema = sandbox!().run(&["manifest-schema"]).exits(0).json();
    let mut keys = BTreeMap::new();
    for kind in schema["$defs"]["Kind"]["oneOf"].as_array().unwrap() {
        let (command, job) = kind["properties"].as_object().unwrap().iter().next().unwrap();
        let job: &Value = schema.pointer(&job["$ref"].as_str().unwrap()[1..]).unwrap();
        keys.insert(command.clone(), job["properties"].as_object().unwrap().keys().cloned().collect());
    }
    keys
}

/// The flags and the keys in each table whose first column is headed `Flag`.
fn tables(page: &str) -> Vec<(Vec<&str>, Vec<&str>)> {
    let mut tables = Vec::new();
    for table in page.split("\n\n").filter(|block| block.starts_with("| Flag ")) {
        let has_keys = table.split('|').nth(2).unwrap().to_lowercase().contains("key");
        let (mut flags, mut keys) = (Vec::new(), Vec::new());
        for row in table.lines().skip(2) {
            let cells: Vec<_> = row.split('|').collect();
            flags.extend(flags_in(cells[1]));
            if has_keys {
                keys.extend(cells[2].split('`').skip(1).step_by(2));
            }
        }
        tables.push((flags, keys));
    }
    tables
}

#[test]
fn each_table_of_flags_fits_one_command() {
    let (commands, all_keys, mut count) = (commands(), keys(), 0);
    for (page, text) in pages() {
        for (flags, keys) in tables(&text) {
            let lacked_by = |(command, known): (&String, &Vec<Vec<String>>)| {
                let has_flag = |flag: &&str| known.iter().flatten().any(|known| known == flag);
                let has_key = |key: &&str| all_keys.get(command).is_some_and(|known| known.contains(*key));
                let lacked = flags.iter().filter(|flag| !has_flag(flag)).chain(keys.iter().filter(|key| !has_key(key)));
                (lacked.copied().collect::<Vec<_>>(), command.clone())
            };
            let (lacked, closest) = commands.iter().map(lacked_by).min_by_key(|(lacked, _)| lacked.len()).unwrap();
            assert!(lacked.is_empty(), "a table in {page} lists {lacked:?}, which `{closest}` does not have");
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} tables were found");
}

#[test]
fn each_flag_is_in_the_manual() {
    let pages = pages();
    let mentioned: BTreeSet<_> = pages.values().flat_map(|page| flags_in(page)).collect();
    let mut missing = Vec::new();
    for (command, flags) in commands() {
        let unmentioned = flags.iter().filter(|spellings| !spellings.iter().any(|flag| mentioned.contains(&**flag)));
        missing.extend(unmentioned.map(|spellings| format!("{command} {}", spellings.last().unwrap())));
    }
    assert!(missing.is_empty(), "no page mentions {missing:?}");
}

#[test]
fn a_flag_whose_key_has_another_name_is_in_the_manifest_s_page() {
    let (commands, pages, mut missing) = (commands(), pages(), BTreeSet::new());
    let exceptions = flags_in(pages["manifest.md"].split("\n## Jobs\n").nth(1).unwrap().split("\n## ").next().unwrap());
    for (command, keys) in keys() {
        for flag in commands[&command].iter().filter_map(|spellings| spellings.last()) {
            if !keys.contains(&flag[2..]) && !exceptions.contains(&flag.as_str()) {
                missing.insert(format!("{command} {flag}"));
            }
        }
    }
    assert!(missing.is_empty(), "these have no key of their own name, and manifest.md does not say so: {missing:?}");
}

#[test]
fn the_page_of_rules_is_fresh_and_has_the_codes_of_every_crate() {
    let page = sandbox!().run(&["explain", "--page"]).exits(0).stdout;
    assert!(page == pages()["rules.md"], "run `cargo xtask explain --page > docs/rules.md`");
    let mut count = 0;
    for package in fs::read_dir(repository().join("crates")).unwrap().map(Result::unwrap) {
        let declared = fs::read_to_string(package.path().join("src/codes.rs")).unwrap_or_default();
        for code in declared.lines().filter_map(|line| line.strip_suffix("\";")?.rsplit_once(" = \"")) {
            assert!(page.contains(&format!("| `{}` |", code.1)), "add the codes of {package:?} to jobs/explain.rs");
            count += 1;
        }
    }
    assert!(count > 100, "only {count} codes were found");
}
