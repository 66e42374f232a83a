//! Hints to the processor and the kernel. They change speed alone, and are all of our `unsafe`.
#![allow(unsafe_code)]

/// Starts to load `place` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor writes.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(place as *const T as *const i8);
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: a prefetch neither reads nor writes.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) place, options(nostack, readonly, preserves_flags));
    }
    let _ = place;
}

/// Asks for huge pages under a large vector that is about to be filled, then read at random.
///
/// The advice covers every page that the vector touches. Advice on a part would split the mapping,
/// and the allocator would then copy the vector to grow it.
pub(super) fn prefer_huge_pages<T>(memory: &mut Vec<T>) {
    #[cfg(all(target_os = "linux", not(miri)))]
    if let len @ 0x40_0000.. = memory.capacity() * size_of::<T>() {
        let start = memory.as_mut_ptr().cast::<u8>();
        // SAFETY: the pages are mapped, and this advice leaves their contents alone.
        unsafe {
            let before = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(start.wrapping_sub(before).cast(), before + len, libc::MADV_HUGEPAGE);
        }
    }
    let _ = memory;
}
