//! Sharing work among the cores, so that the result does not depend on how many there are.
//!
//! The threads are scoped: a pool would outlive the notebook cell that started it.

use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The result of `work` on each part, in order.
pub(crate) fn map<P: Send, R: Send>(
    parts: impl Iterator<Item = P>,
    work: impl Fn(P) -> R + Sync,
) -> Vec<R> {
    map_on(cores(), parts.collect(), work)
}

fn map_on<P: Send, R: Send>(threads: usize, parts: Vec<P>, work: impl Fn(P) -> R + Sync) -> Vec<R> {
    let threads = threads.min(parts.len());
    let queue = Mutex::new(parts.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let worker = || Vec::from_iter(std::iter::from_fn(next).map(|(i, part)| (i, work(part))));
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, the others take its parts.
        let others: Vec<_> = (1..threads)
            .flat_map(|_| thread::Builder::new().spawn_scoped(scope, worker))
            .collect();
        let mut results = worker();
        for other in others {
            let joined = other.join();
            results.extend(joined.unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_by_key(|(i, _)| *i);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_number_of_threads_gets_the_same_parts_in_the_same_order() {
        for threads in 1..=6 {
            let ranges = super::map_on(threads, vec![0..2, 2..5, 5..7, 7..10], |range| {
                std::thread::yield_now();
                range
            });
            assert_eq!(ranges, [0..2, 2..5, 5..7, 7..10]);
        }
    }
}
