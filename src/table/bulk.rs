//! What a large file needs: all cores, and memory that may not be there.

use crate::Result;
use crate::error::ensure;
use crate::solver::parallel;

/// Fewer bytes than this are not worth a thread.
const PART_BYTES: usize = 1 << 20;

/// Into how many parts to cut this many bytes.
pub(super) fn part_count(bytes: usize) -> usize {
    (bytes / PART_BYTES).clamp(1, parallel::cores())
}

/// Zeros that cost nothing until a thread writes to them, or an error instead of an abort.
pub(super) fn zeros<T: Clone + Default>(length: usize) -> Result<Vec<T>> {
    ensure!(
        Vec::<T>::new().try_reserve_exact(length).is_ok(),
        "内存装不下这张表：请先抽取一部分行，或删去用不到的列。"
    );
    let mut zeros = vec![T::default(); length];
    ask_for_huge_pages(&mut zeros);
    Ok(zeros)
}

/// Faulting a large table in 4 KB at a time takes as long as parsing it.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
    let skip = start.align_offset(HUGE_PAGE);
    if bytes > skip {
        // SAFETY: the range lies within `memory`, and the advice changes none of its content.
        unsafe { libc::madvise(start.add(skip).cast(), bytes - skip, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}
