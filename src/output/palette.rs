//! The colours, which are ripgrep's where it has one for the same thing.

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;

/// The default has no colour, and its styles print as nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Palette {
    pub(crate) path: Style,
    pub(crate) number: Style,
    pub(crate) matched: Style,
    pub(crate) definition: Style,
    pub(crate) heading: Style,
    pub(crate) aside: Style,
    pub(crate) added: Style,
    pub(crate) removed: Style,
    pub(crate) warning: Style,
    pub(crate) error: Style,
}

impl Palette {
    pub(crate) fn for_stdout(choice: ColorChoice) -> Palette {
        Palette::new(choice, AutoStream::auto(std::io::stdout()).current_choice())
    }

    pub(crate) fn for_stderr(choice: ColorChoice) -> Palette {
        Palette::new(choice, AutoStream::auto(std::io::stderr()).current_choice())
    }

    /// Making an `AutoStream` turns escape codes on in a console of Windows that knows them.
    fn new(choice: ColorChoice, automatic: anstream::ColorChoice) -> Palette {
        if choice == ColorChoice::Never
            || (choice == ColorChoice::Auto && automatic != anstream::ColorChoice::AlwaysAnsi)
        {
            return Palette::default();
        }
        Palette {
            path: AnsiColor::Magenta.on_default(),
            number: AnsiColor::Green.on_default(),
            matched: AnsiColor::Red.on_default().bold(),
            definition: AnsiColor::Cyan.on_default().bold().underline(),
            heading: Style::new().bold(),
            aside: Style::new().dimmed(),
            added: AnsiColor::Green.on_default(),
            removed: AnsiColor::Red.on_default(),
            warning: AnsiColor::Yellow.on_default().bold(),
            error: AnsiColor::Red.on_default().bold(),
        }
    }
}
