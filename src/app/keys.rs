//! The keys: what each does, and its line in the help.

use super::{Command, Key, Purpose};

/// The command of a key, when no panel takes it.
pub fn command(key: Key) -> Option<Command> {
    Some(match key {
        Key::Enter => Command::Run,
        Key::Backspace => Command::Back,
        Key::Tab => Command::FastForward,
        Key::Escape => Command::Cancel,
        Key::Delete => Command::Delete,
        Key::Left => Command::Pan(-1, 0),
        Key::Right => Command::Pan(1, 0),
        Key::Up => Command::Pan(0, -1),
        Key::Down => Command::Pan(0, 1),
        Key::PageUp | Key::Char(']') => Command::Zoom(true),
        Key::PageDown | Key::Char('[') => Command::Zoom(false),
        Key::F1 => Command::Help,
        Key::Home | Key::End => return None,
        Key::Char(letter) => match letter.to_ascii_lowercase() {
            ' ' => Command::Step,
            '+' | '=' => Command::Faster,
            '-' => Command::Slower,
            '>' => Command::Rotate(true),
            '<' => Command::Rotate(false),
            '*' => Command::Fill,
            'a' => Command::Advance,
            'b' => Command::Rule,
            'c' => Command::Clear,
            'e' => Command::Retry,
            'f' => Command::Fit,
            'g' => Command::GoTo,
            'h' | '?' => Command::Help,
            'i' => Command::Identify,
            'k' => Command::Graph,
            'l' => Command::Lines,
            'm' => Command::Comments,
            'n' => Command::Random,
            'o' => Command::ClearOutside,
            'p' => Command::Library,
            'r' => Command::Reset,
            's' => Command::AskStep,
            't' => Command::Edges,
            'v' => Command::Preview,
            'x' => Command::FlipX,
            'y' => Command::FlipY,
            'z' => Command::CloseIn,
            _ => return None,
        },
        Key::Ctrl(letter) => match letter {
            'a' => Command::SelectAll,
            'c' => Command::Copy,
            'e' => Command::Choose(Purpose::Picture),
            'n' => Command::OpenClipboard,
            'o' => Command::Choose(Purpose::Open),
            'q' => Command::Quit,
            's' => Command::Choose(Purpose::Save),
            'v' => Command::Paste,
            'x' => Command::Cut,
            'y' => Command::Redo,
            'z' => Command::Undo,
            _ => return None,
        },
    })
}

/// A line of the help: the key and its meaning in English, both in French, and what a click on it does.
pub type HelpLine = ([&'static str; 4], Option<Command>);

/// The help's groups, each with its title in English and French.
#[rustfmt::skip]
pub const HELP: &[([&str; 2], &[HelpLine])] = &[
    (["Time", "Temps"], &[
        (["Enter", "run, pause", "Entrée", "lancer, mettre en pause"], Some(Command::Run)),
        (["Space", "one step on", "Espace", "avancer d'un pas"], Some(Command::Step)),
        (["+  −", "faster, slower", "+  −", "accélérer, ralentir"], None),
        (["Backspace", "one step back", "Retour arrière", "reculer d'un pas"], Some(Command::Back)),
        (["Tab", "fast-forward", "Tab", "avance rapide"], Some(Command::FastForward)),
        (["G", "go to a generation", "G", "aller à une génération"], Some(Command::GoTo)),
        (["S", "generations in a step", "S", "générations par pas"], Some(Command::AskStep)),
        (["E", "back to the last edit", "E", "revenir à la dernière retouche"], Some(Command::Retry)),
        (["R", "back to the start", "R", "revenir au début"], Some(Command::Reset)),
        (["Escape", "cancel, close a panel", "Échap", "annuler, fermer un panneau"], None),
    ]),
    (["View", "Vue"], &[
        (["V", "preview deaths and births", "V", "aperçu des morts et naissances"], Some(Command::Preview)),
        (["I", "identify the pattern", "I", "identifier le motif"], Some(Command::Identify)),
        (["Wheel  ]  [", "zoom; also Page Up, Down", "Molette  ]  [", "zoomer ; aussi Page préc., suiv."], None),
        (["Right drag", "pan; also the arrows", "Clic droit+glisser", "se déplacer ; aussi les flèches"], None),
        (["F", "fit the selection, or all", "F", "cadrer la sélection, ou tout"], Some(Command::Fit)),
        (["Z", "drawing scale at the pointer", "Z", "zoom de dessin au pointeur"], Some(Command::CloseIn)),
        (["K", "population graph", "K", "courbe de la population"], Some(Command::Graph)),
        (["L", "grid lines", "L", "quadrillage"], Some(Command::Lines)),
    ]),
    (["Cells", "Cellules"], &[
        (["Click, drag", "toggle, draw", "Clic, glisser", "inverser, dessiner"], None),
        (["P", "pattern library", "P", "bibliothèque de motifs"], Some(Command::Library)),
        (["N", "new random start", "N", "nouvelle grille au hasard"], Some(Command::Random)),
        (["C", "clear", "C", "tout effacer"], Some(Command::Clear)),
        (["B", "change the rule", "B", "changer la règle"], Some(Command::Rule)),
        (["T", "dead edges, torus, infinite", "T", "bords morts, tore, plan infini"], Some(Command::Edges)),
        (["Ctrl+Z", "undo", "Ctrl+Z", "annuler"], Some(Command::Undo)),
        (["Ctrl+Y", "redo", "Ctrl+Y", "rétablir"], Some(Command::Redo)),
    ]),
    (["Selection", "Sélection"], &[
        (["Shift+drag", "select", "Maj+glisser", "sélectionner"], Some(Command::Select)),
        (["Ctrl+A", "select all", "Ctrl+A", "tout sélectionner"], Some(Command::SelectAll)),
        (["Ctrl+C, X, Delete", "copy, cut, delete", "Ctrl+C, X, Suppr", "copier, couper, supprimer"], Some(Command::Copy)),
        (["Ctrl+V", "paste RLE or a grid", "Ctrl+V", "coller du RLE ou une grille"], Some(Command::Paste)),
        (["Drag, arrows", "move", "Glisser, flèches", "déplacer"], None),
        (["<  >  X  Y", "rotate, flip", "<  >  X  Y", "tourner, retourner"], Some(Command::Rotate(true))),
        (["A", "advance it alone", "A", "la faire avancer seule"], Some(Command::Advance)),
        (["*  O", "fill at random, clear outside", "*  O", "remplir, effacer autour"], Some(Command::Fill)),
    ]),
    (["Files", "Fichiers"], &[
        (["Ctrl+O", "open", "Ctrl+O", "ouvrir"], Some(Command::Choose(Purpose::Open))),
        (["Ctrl+N", "open the clipboard", "Ctrl+N", "ouvrir le presse-papiers"], Some(Command::OpenClipboard)),
        (["Ctrl+S", "save", "Ctrl+S", "enregistrer"], Some(Command::Choose(Purpose::Save))),
        (["Ctrl+E", "export as PNG", "Ctrl+E", "exporter en PNG"], Some(Command::Choose(Purpose::Picture))),
        (["M", "the pattern's comments", "M", "commentaires du motif"], Some(Command::Comments)),
        (["Ctrl+Q", "quit", "Ctrl+Q", "quitter"], Some(Command::Quit)),
    ]),
];

/// The lines of the help that are in the menu too, in its order.
pub const MENU: &[Command] = &[
    Command::Choose(Purpose::Open),
    Command::OpenClipboard,
    Command::Choose(Purpose::Save),
    Command::Choose(Purpose::Picture),
    Command::Comments,
    Command::Undo,
    Command::Redo,
    Command::Select,
    Command::Paste,
    Command::Rule,
    Command::AskStep,
    Command::Retry,
    Command::FastForward,
    Command::Preview,
    Command::Identify,
];
