//! The explorer: a page inside the binary, and the few questions that it may ask.

mod http;
mod rules;
mod searches;

use std::time::Duration;

pub(crate) use http::Server;
use http::{Request, Response, Status};
use rayon::ThreadPoolBuildError;
use searches::{QUICK_LOOK, Searches};
use serde_json::Value;

use crate::units::Seconds;
use crate::{Book, Error, Game, Position, Progress, Result};

/// The path, the media type and the text of each file.
macro_rules! assets {
    ($($kind:literal: $($name:literal),+;)+) => {
        &[$($((concat!("/", $name), $kind, include_str!(concat!("assets/", $name)))),+),+]
    };
}

const PAGE: &str = include_str!("assets/index.html");
const ASSETS: &[(&str, &str, &str)] = assets! {
    "text/css": "explorer.css", "grid.css", "columns.css";
    "text/javascript": "explorer.js", "address.js", "answers.js", "arrows.js", "columns.js",
        "dom.js", "field.js", "grid.js", "hints.js", "messages.js", "moves.js", "opponent.js",
        "play.js", "review.js", "server.js", "sets.js", "words.js";
};

pub(crate) struct Explorer {
    searches: Searches,
    timeout: Duration,
    /// The answer of `/api/game`.
    game: Value,
}

impl Explorer {
    /// `game` is the book's, as it is to be shown. `timeout` is for each search. All together have the book's limit of memory.
    pub fn new(book: Book, game: Game, timeout: Duration) -> Result<Self, ThreadPoolBuildError> {
        let game = rules::game(game, book.start(), timeout);
        Ok(Self { searches: Searches::new(book)?, timeout, game })
    }

    pub fn serve(&self, server: &Server) {
        server.run(|request| self.respond(request));
    }

    /// Only the end of a path counts, since a proxy may leave its prefix on.
    fn respond(&self, request: &Request) -> Response {
        let mut files = ASSETS.iter().chain([&("/", "text/html", PAGE)]);
        if let Some((_, kind, text)) = files.find(|(path, ..)| request.path.ends_with(path)) {
            return Response { status: Status::Ok, kind, body: (*text).to_owned() };
        }
        if request.parameter("game").is_some_and(|id| self.game["id"] != id) {
            return Response::error(Status::Conflict, "this server now has another game");
        }
        let parameter = |name| request.parameter(name).unwrap_or_default();
        let position = || self.searches.book().game().position(parameter("position"));
        let answer = match request.path.rsplit_once("/api/") {
            Some((_, "game")) => Ok(self.game.clone()),
            Some((_, "steps")) => rules::steps(
                self.searches.book().start(),
                parameter("position"),
                parameter("moves"),
            ),
            Some((_, "position")) => position().and_then(|it| self.position(it, request)),
            Some((_, "choices")) => position().and_then(|it| self.choices(it, request)),
            Some((_, "promise")) => position().map(rules::promise),
            _ => return Response::error(Status::NotFound, "there is no such page"),
        };
        match answer {
            Ok(answer) => Response::json(Status::Ok, &answer),
            Err(error @ (Error::BadFile { .. } | Error::Io { .. })) => {
                Response::error(Status::ServerError, &error.to_string())
            }
            Err(error) => Response::error(Status::BadRequest, &error.to_string()),
        }
    }

    fn choices(&self, position: Position, request: &Request) -> Result<Value> {
        let play = request.parameter("plays").unwrap_or_default().parse();
        let play = play.map_err(|why| Error::InvalidOptions(format!("`plays`: {why}")))?;
        Ok(self.searches.choices(position, (play, fastrand::f64()), self.timeout, request)?.into())
    }

    fn position(&self, position: Position, request: &Request) -> Result<Value> {
        let wanted = match request.parameter("seconds").map(str::parse::<Seconds>) {
            Some(Ok(seconds)) => seconds.into(),
            Some(Err(why)) => return Err(Error::InvalidOptions(format!("`seconds`: {why}"))),
            None if request.parameter("quick").is_some() => QUICK_LOOK,
            None => self.timeout,
        };
        Ok(self.searches.probe(position, wanted.min(self.timeout), request)?.to_json())
    }
}

impl Progress for Request<'_> {
    fn should_stop(&self) -> bool {
        self.is_abandoned()
    }
}
