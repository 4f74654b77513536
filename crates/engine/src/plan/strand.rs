//! Lanes that share one session, and so take their turns one after another.

use super::filler::{FilledTurn, Filler};
use super::track::{Gate, Track};
use crate::failure::Failure;
use crate::metered::MeteredSession;
use crate::note::Note;
use crate::source::Source;
use crate::tally::Ticket;
use crate::tuning;

pub(crate) struct Strand<'a> {
    pub(crate) tracks: Vec<Track<'a>>,
    /// `None` if the strand is a piece, which borrows the session of the thread that runs it.
    pub(crate) session: Option<MeteredSession<'a>>,
    pub(crate) filler: Filler<'a>,
    /// Whether its cases lie beyond search. Such strands start again when a guess is found or refuted.
    pub(crate) is_large: bool,
}

impl<'a> Strand<'a> {
    pub(crate) fn is_piece(&self) -> bool {
        self.session.is_none()
    }

    fn next_track(&self) -> Option<usize> {
        let live = self.tracks.iter().enumerate().filter(|(_, track)| !track.has_ended);
        live.min_by_key(|(_, track)| track.time).map(|(index, _)| index)
    }

    /// The place in the plan of its next turn; `None` if all its lanes have ended.
    pub(crate) fn next_time(&self) -> Option<u64> {
        self.next_track().map(|index| self.tracks[index].time)
    }

    /// Runs one turn of the lane that has done the least work for its share. A piece has no session
    /// of its own, so it uses the thread's session, `of_thread`.
    pub(crate) fn turn(
        &mut self,
        of_thread: &mut MeteredSession<'a>,
    ) -> Result<FilledTurn, Failure> {
        let index = self.next_track().expect("a strand that has ended takes no turn");
        let Track { cases: grown, was_too_hard, has_ended, .. } = self.tracks[0];
        let track = &mut self.tracks[index];
        let mut most = self.filler.most_cases(track);
        if track.gate == Gate::AfterGrowth {
            // Listing the moves of a largest case may take all the memory there is. So this lane
            // stays idle until the strand's first lane, whose cases keep growing, has shown that
            // large cases have few moves.
            let has_grown = grown >= tuning::FAR_BEFORE_LARGEST;
            track.has_ended = was_too_hard || track.was_too_hard || (has_ended && !has_grown);
            most = if has_grown { most } else { 0 };
        }
        self.filler.fill(track, self.session.as_mut().unwrap_or(of_thread), most)
    }

    /// The source that made the turn with `ticket`, if it wants to be told what the subject did.
    pub(crate) fn listener(&mut self, ticket: Ticket) -> Option<&mut (dyn Source + 'a)> {
        let mut own = self.tracks.iter_mut().filter(|track| track.row == ticket.row);
        own.find(|track| track.source.listens()).map(|track| &mut *track.source)
    }

    pub(crate) fn close(&mut self) {
        if let Some(session) = &mut self.session {
            session.close();
        }
    }

    pub(crate) fn last_overrun(&self) -> Option<Failure> {
        self.session.as_ref()?.last_overrun.clone()
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = Note> {
        let ended_lanes = self.filler.too_slow.clone();
        let has_lost_patience = self.session.as_ref().is_some_and(|it| it.has_lost_patience);
        let by_clock = (has_lost_patience || !ended_lanes.is_empty())
            .then_some(Note::StoppedByClock { ended_lanes });
        self.filler.legality.notes().chain(by_clock)
    }
}
