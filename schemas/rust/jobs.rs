//! The jobs of a work queue. A Rust worker takes them, and a Python service, in `jobs.py`, adds them.

use serde::{Deserialize, Serialize};

/// One piece of work.
#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    pub name: String,
    pub state: State,
    pub note: Option<String>,
    /// How often it has been tried.
    pub attempts: u8,
}

/// How far a job has got.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Queued,
    InProgress,
    Done,
}
