use super::io::decode;
use super::*;
use crate::control::Control;
use crate::mazes::random_mazes;
use crate::model::{Class, Maze, Task};
use crate::rules::RuleFile;
use proptest::prelude::*;
use std::path::Path;

const TABLE: &str = "0 -2 0 0 -2 1 E\n0 1 0 -2 -2 1 S\n0 0 -2 -2 1 ? T\n";
const MAZES: &str = "2 3\n0 0 1\n1 0 0\n3 2\n0 1\n0 0\n1 0\n";

/// `text` as editors and spreadsheets save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let edits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n"),
        (" ", "\t"),
        (" ", ", "),
        (" ", ";"),
        (" ", "\u{a0}"),
        ("-", "−"),
    ];
    let texts = edits.map(|(from, to)| text.replace(from, to)).into_iter().chain([
        format!("\u{feff}{text}"),
        format!("My file\n{text}"),
        text.to_lowercase(),
        text.trim_end().into(),
    ]);
    let marked = format!("\u{feff}{text}");
    texts
        .map(String::into_bytes)
        .chain([utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), utf16(text, u16::to_le_bytes)])
        .collect()
}

#[test]
fn files_as_people_save_them_read_as_the_clean_file() {
    for bytes in saved_forms(TABLE).into_iter().chain([format!("own,W,S,E,N,colour,action\n{TABLE}").into_bytes()]) {
        assert_eq!(tbl::parse("t", &decode(bytes).unwrap()).unwrap(), tbl::parse("t", TABLE).unwrap());
    }
    for bytes in saved_forms(MAZES).into_iter().chain(["2 3\n001\n100\n3 2\n.#\n..\n#.\n".into()]) {
        assert_eq!(
            maze::parse("m", &decode(bytes).unwrap(), Task::CONTEST, &Control::default()).unwrap(),
            maze::parse("m", MAZES, Task::CONTEST, &Control::default()).unwrap()
        );
    }
}

#[test]
fn bad_tables_and_mazes_name_the_line_and_the_cause() {
    let table = |text| tbl::parse("t", text).unwrap_err().to_string();
    assert_eq!(table("\n0 0 0 0 0 1\n"), "t:2: expected 7 fields, `own W S E N colour action`, but found 6");
    assert!(
        table("0 0 0 0 0 1 E\n0 0 0 0 0 1 E\n")
            .starts_with("t:2: the view `0 0 0 0 0` is set twice, here and on line 1")
    );
    assert!(table("0 0 0 0 0 20 E\n").contains("`20` is not a colour"));
    assert!(table("own N E S W colour action\n").contains("must come in the order"));
    assert!(table("just some prose\n").starts_with("t:1: expected 7 fields"));
    let maze = |text| maze::parse("m", text, Task::CONTEST, &Control::default()).unwrap_err().to_string();
    assert_eq!(maze("2 2\n0 1\n1 0\n"), "m:1: this maze has no path from the top left to the bottom right");
    assert_eq!(maze("2 2\n0 0\n0\n"), "m:3: expected a row of 2 cells, but found 1");
    assert_eq!(maze("16 2\n"), "m:1: a maze has 2 to 15 rows and columns, not 16 by 2");
}

#[test]
fn a_contest_tests_t_adds_the_turned_and_reflected_mazes() {
    let read = |text| {
        maze::parse("m", text, Task::CONTEST, &Control::default())
            .unwrap()
            .into_iter()
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert_eq!(read("2 3\n0 0 1\n0 0 0\ntp\n"), ["001/000", "000/100"]);
    assert_eq!(read("3 3\n0 1 0\n0 0 0\n0 0 0 t\n"), ["010/000/000", "000/000/010", "000/100/000", "000/001/000"]);
    assert_eq!(read("2 2\n0 0\n0 0\np\n").len(), 1);
}

#[test]
fn a_large_maze_file_reads_alike_on_any_number_of_threads() {
    let mazes: Vec<Maze> = random_mazes(Class::General, None, &Control::default()).unwrap().take(9000).collect();
    let text: String = mazes.iter().map(Maze::to_string).collect();
    assert!(text.len() > 1 << 20);
    assert!(
        [1, 3]
            .into_iter()
            .all(|jobs| maze::parse("m", &text, Task::CONTEST, &Control { jobs, ..Control::default() }).unwrap()
                == mazes)
    );
}

#[test]
fn a_name_beside_a_file_keeps_its_extensions() {
    assert_eq!(beside(Path::new("a.b/c.tbl.gz"), "old"), Path::new("a.b/c.old.tbl.gz"));
    assert_eq!(beside(Path::new("é"), "old"), Path::new("é.old"));
}

fn soup() -> impl Strategy<Value = String> {
    let words = "0|1|2|-2|19|20|2..5|?|?{|}|,|, |->|→|#|\n|\n|\r\n|=|is|not|first|some|of|SE|it|ahead|a|a.in|a.it|arrows a = 2 3 4 5\n|locked|own|go|keep|stop|undefined|é|−|.|t|E|any -> ";
    prop::collection::vec((prop::sample::select(words.split('|').collect::<Vec<_>>()), any::<bool>()), 0..24)
        .prop_map(|words| words.into_iter().flat_map(|(word, gap)| [word, if gap { " " } else { "" }]).collect())
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn no_text_makes_a_parser_panic(text in soup()) {
        let errors = [tbl::parse("f", &text).err(), maze::parse("f", &text, Task::CONTEST, &Control::default()).err(), RuleFile::parse("f", &text).map(|file| file.filled(&vec![0; file.holes])).err()];
        prop_assert!(errors.into_iter().flatten().all(|error| error.to_string().starts_with("f:")));
    }
}
