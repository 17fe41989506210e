//! `kinrow explore`.

use std::io::Write;

use anyhow::Context;

use super::args::{GameOrBook, MemoryLimit};
use super::terminal::{Bar, note};
use crate::Oracle;
use crate::explorer::{Explorer, Server};
use crate::units::Seconds;

const USUAL_PORT: u16 = 8033;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game such as 4x4k3, or a book
    #[arg(value_name = "GAME|BOOK", value_parser = GameOrBook::parse)]
    source: GameOrBook,
    /// The port on 127.0.0.1; 0 takes any [default: 8033 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The longest that one position is searched
    #[arg(long, value_name = "SECONDS", default_value = "5")]
    timeout: Seconds,
    #[command(flatten)]
    memory: MemoryLimit,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<()> {
    let server = match args.port {
        Some(port) => Server::bind(port),
        None => Server::bind(USUAL_PORT).or_else(|_| Server::bind(0)),
    };
    let server = server
        .map_err(|why| anyhow::anyhow!("{why}"))
        .context("cannot listen on that port, so choose another --port")?;
    let (book, bar) = (args.source.open()?, Bar::new());
    let oracle = Oracle::new(&book).followed_by(&bar).memory(args.memory.bytes());
    let book = oracle.solved_for(0)?.unwrap_or(book);
    drop(bar);
    let game = if let GameOrBook::Game(game) = args.source { game } else { book.game() };
    let explorer = Explorer::new(book, game, args.timeout.into())
        .context("cannot start the threads that search")?;
    writeln!(out, "{}", server.address())?;
    out.flush()?;
    note(format!("Open that address to explore {}. Ctrl-C stops the server.", game.title()));
    explorer.serve(&server);
    Ok(())
}
