//! Files as people save them.

use lockstep_tests::{repository, sandbox};

const FILES: [&str; 4] = ["graph.py", "tagged.py", "graph.yaml", "graph.thrift"];
const SAVES: [fn(&str) -> String; 3] =
    [|text| text.replace('\n', "\r\n"), |text| format!("\u{feff}{text}"), |text| text.trim_end().to_owned()];

#[test]
fn line_ends_and_a_bom_change_no_output_and_move_no_checksum() {
    let sandbox = sandbox!();
    sandbox.copy(repository().join("schemas/schema"), "");
    // Line ends inside a string are part of a default and of a comment.
    let more = "\n\n@dataclass\nclass _Note:\n    '''Größe\n    über'''\n    text: Annotated[str, 1] = '''é\n'''\n";
    sandbox.write("graph.py", sandbox.read("graph.py") + "    note: Annotated['_Note | None', 40] = None\n" + more);
    sandbox.run(&["check-schema", "graph.py", "--update", "--force-unsafe"]).exits(0);
    let generate = || {
        ["lock", "thrift", "rust", "cpp", "json-schema", "json"]
            .map(|target| sandbox.run(&["schema", "graph.py", "-t", target]).exits(0).stdout)
    };
    let (clean, expected) = (FILES.map(|file| sandbox.read(file)), generate());
    let ok = sandbox.run(&["check-schema", "graph.py"]).exits(0).stderr;

    for save in SAVES {
        FILES.iter().zip(&clean).for_each(|(file, text)| _ = sandbox.write(file, save(text)));
        assert_eq!(generate(), expected);
        assert_eq!(sandbox.run(&["check-schema", "graph.py"]).exits(0).stderr, ok);
    }
}

#[test]
fn an_update_leaves_a_crlf_lock_alone() {
    let sandbox = sandbox!();
    sandbox.copy(repository().join("schemas/schema"), "");
    let lock = SAVES[0](&sandbox.read("graph.yaml"));
    sandbox.write("graph.yaml", &lock).run(&["check-schema", "graph.py", "--update"]).exits(0);
    assert_eq!(sandbox.read("graph.yaml"), lock);
}

#[test]
fn a_place_has_forward_slashes_on_every_system() {
    let sandbox = sandbox!();
    sandbox.write("shop/orders/one.py", "from pydantic import BaseModel\nclass Order(BaseModel):\n    id: int\n");
    let model = sandbox.run(&["schema", "shop", "-t", "json"]).exits(0).json();
    assert_eq!(model["types"][0]["place"]["file"], "shop/orders/one.py");
}
