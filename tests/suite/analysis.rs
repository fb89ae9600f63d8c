//! `identify`, `search` and `check`, against known values.

use serde_json::{Value, json};

use crate::commands::{json_of, run, run_in};
use crate::naive::Dice;

#[test]
fn identify_gives_the_known_values() {
    let cases = [
        ("block", json!({ "kind": "still_life", "apgcode": "xs4_33", "name": "block", "proved": true })),
        ("pulsar", json!({ "kind": "oscillator", "period": 3, "name": "pulsar" })),
        (
            "glider",
            json!({ "kind": "spaceship", "period": 4, "dx": 1, "dy": 1, "speed": "c/4 diagonal", "apgcode": "xq4_153" }),
        ),
        ("copperhead", json!({ "kind": "spaceship", "period": 10, "dx": 0, "dy": -1 })),
        ("gosper-gun", json!({ "kind": "gun", "period": 30, "proved": false })),
        ("simkin-gun", json!({ "kind": "gun", "period": 120 })),
        ("space-rake", json!({ "kind": "puffer", "period": 20, "speed": "c/2 orthogonal" })),
        ("block-layer", json!({ "kind": "puffer", "period": 288, "speed": "c/12 diagonal" })),
        ("breeder", json!({ "kind": "quadratic", "proved": false })),
        ("diehard", json!({ "kind": "dies", "generation": 130 })),
        ("r-pentomino", json!({ "kind": "stabilises", "generation": 1103, "population": 116 })),
        ("acorn", json!({ "kind": "stabilises", "generation": 5206, "population": 633 })),
        ("replicator", json!({ "kind": "unknown", "proved": false })),
    ];
    for (name, expected) in cases {
        // The time is never used up; it only keeps a slow machine from deciding the test.
        let answer = json_of(&format!("identify {name} --seconds 120"), "");
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(field, value)| assert_eq!(&answer[field], value, "{name}: {answer}"));
    }
    let gliders = json!({ "apgcode": "xq4_153", "name": "glider", "kind": "spaceship", "count": 6 });
    assert!(json_of("identify r-pentomino --seconds 120", "")["census"].as_array().unwrap().contains(&gliders));
    assert_eq!(json_of("identify gosper-gun --seconds 120", "")["emits"][0]["name"], "glider");
    assert!(run("identify pulsar --language fr", "").1.starts_with("Oscillateur de période 3."));
}

#[test]
fn a_search_depends_on_its_seed_alone_and_leads_with_the_common_objects() {
    let census = json_of("search --soups 1500 --seed 1", "");
    assert_eq!(census, json_of("search --soups 1500 --seed 1 --threads 1", ""));
    let objects = census["objects"].as_array().unwrap();
    assert_eq!(
        objects[..4].iter().map(|object| &object["name"]).collect::<Vec<_>>(),
        ["block", "blinker", "beehive", "glider"]
    );
    let rarest = objects.last().unwrap();
    let again = json_of(&format!("search --soups 1 --seed {}", rarest["seed"]), "");
    assert!(again["objects"].as_array().unwrap().iter().any(|object| object["apgcode"] == rarest["apgcode"]));
}

#[test]
fn saved_finds_and_soups_are_what_the_search_said() {
    let folder = tempfile::tempdir().unwrap();
    let json = |arguments: &str| {
        serde_json::from_str::<Value>(&run_in(folder.path(), &format!("{arguments} --json"), "").1).unwrap()
    };
    for seed in 1..6 {
        let objects = json(&format!("search --soups 1 --seed {seed} -o finds"))["objects"].as_array().unwrap().clone();
        let census =
            json(&format!("identify finds/soups/{seed}.rle --seconds 120"))["census"].as_array().unwrap().clone();
        let counts = |objects: &[Value]| {
            objects.iter().map(|object| (object["apgcode"].clone(), object["count"].clone())).collect::<Vec<_>>()
        };
        assert_eq!(counts(&objects), counts(&census));
        for code in objects.iter().map(|object| object["apgcode"].as_str().unwrap()) {
            assert_eq!(json(&format!("identify finds/{code}.rle"))["apgcode"], code);
        }
    }
}

/// What a pupil's program prints, if it makes this mistake.
fn pupil(mistake: &str, seed: u64) -> String {
    let (mut dice, (height, width)) = (Dice(seed), (9, 12));
    let mut grid: Vec<Vec<u64>> = (0..height).map(|_| (0..width).map(|_| dice.below(2)).collect()).collect();
    let mut printed = String::new();
    for generation in 0..4 {
        printed +=
            &format!("Génération {generation}\n{}", grid.iter().map(|row| format!("{row:?}\n")).collect::<String>());
        let before = grid.clone();
        for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
            let neighbour = |at: i64| {
                let (row, column) = (y + at / 3 - 1, x + at % 3 - 1);
                let (first, past) = match mistake {
                    "wraps" => (-1, 1),
                    "minus_one" => (-1, 0),
                    "above_zero" => (1, 0),
                    _ => (0, 0),
                };
                let is_counted =
                    if at == 4 { mistake == "counts_self" } else { at % 2 == 1 || mistake != "no_diagonals" };
                let is_inside = (first..height + past).contains(&row) && (first..width + past).contains(&column);
                let source = if mistake == "in_place" { &grid } else { &before };
                source[row.rem_euclid(height) as usize][column.rem_euclid(width) as usize]
                    * u64::from(is_counted && is_inside)
            };
            let count: u64 = (0..9).map(neighbour).sum();
            if mistake != "skips_border" || (y % (height - 1) != 0 && x % (width - 1) != 0) {
                grid[y as usize][x as usize] =
                    u64::from(count == 3 || (count == 2 && before[y as usize][x as usize] == 1));
            }
        }
    }
    printed
}

#[test]
fn check_names_each_classic_mistake() {
    for seed in 0..3 {
        assert_eq!(json_of("check -", &pupil("none", seed))["ok"], true);
        assert_eq!(json_of("check - --edges torus", &pupil("wraps", seed))["ok"], true);
        for mistake in ["in_place", "wraps", "minus_one", "counts_self", "skips_border", "above_zero", "no_diagonals"] {
            let verdict = json_of("check -", &pupil(mistake, seed));
            assert_eq!(
                (&verdict["generation"], &verdict["cause"]),
                (&json!(1), &json!(mistake.replace("minus_one", "wraps").replace("above_zero", "skips_border"))),
                "{mistake}"
            );
        }
    }
}

#[test]
fn check_shows_the_first_wrong_cell() {
    let grids = ".....\n.###.\n.....\n\n..#..\n..#..\n..#..\n\n.....\n.###.\n....#\n";
    let verdict = json_of("check -", grids);
    assert_eq!(
        ["ok", "generation", "line", "column", "cause"].map(|field| verdict[field].to_string()),
        ["false", "2", "2", "4", "\"unknown\""]
    );
    let (status, report, _) = run("check - --language fr", grids);
    assert!(status == 3 && report.contains("ligne 2, colonne 4") && report.contains("[.]"), "{report}");
    assert_eq!(run("check -", "010\n010\n010\n").0, 1);
}

#[test]
fn check_reads_a_cleared_screen_and_mentions_a_crash() {
    let clear = "\x1b[H\x1b[2J";
    let grids = format!("{clear}.###.\n.....\n{clear}..#..\n..#..\nTraceback (most recent call last):\n");
    let (status, report, warnings) = run("check -", &grids);
    assert!(status == 0 && report.contains("2 lines") && warnings.contains("Traceback"), "{report}{warnings}");
}

#[test]
fn check_refuses_in_french() {
    let (status, _, error) = run("check - --language fr", "0 1\n0 2\n");
    assert!(status == 1 && error.contains("ligne 2 : '2' n'est pas une cellule"), "{error}");
}
