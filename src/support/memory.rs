//! Large allocations that can fail politely, and how much memory there is for them.

use std::fmt::Display;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use sysinfo::System;

use super::cgroup;
use crate::support::error::{Error, Result};
use crate::support::units::Bytes;

/// The program, its buffers, and what the allocator keeps of freed memory.
const PROGRAM_BYTES: u64 = 24_000_000;
/// A thread's stack, and the packet that it unpacks or the rows that it works on.
const THREAD_BYTES: u64 = 1_000_000;
/// What the searches' tables get however much other work takes.
const LEAST_TABLE_BYTES: u64 = 4_000_000;

/// A limit on the resident memory of a process, apart from what kinrow's caller keeps there.
///
/// ```
/// use kinrow::{Game, Memory, Solver};
///
/// let game: Game = "6x6k4".parse()?;
/// let solver = Solver::named_within(game, "auto", Memory::new(2_000_000_000)?.room())?;
/// assert!(Memory::new(1_000_000).is_err());
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    limit: u64,
    reserve: u64,
}

impl Memory {
    /// The limit in bytes where none is given. It has room to solve a board of 25 cells.
    pub const DEFAULT: u64 = 4_000_000_000;

    /// For work on rayon's current pool. A limit that is too small for any is an error that names
    /// one that works.
    pub fn new(bytes: u64) -> Result<Self> {
        let threads = rayon::current_num_threads();
        let memory = Self::on_threads(bytes, threads);
        let plural = if threads == 1 { "" } else { "s" };
        memory.check(0, format_args!("work on {threads} thread{plural}")).map(|()| memory)
    }

    pub(crate) fn on_threads(limit: u64, threads: usize) -> Self {
        Self { limit, reserve: PROGRAM_BYTES + threads as u64 * THREAD_BYTES }
    }

    /// The default, raised if need be until it has this much [room](Self::room).
    pub(crate) fn with_room_for(bytes: u64) -> Self {
        let usual = Self::default();
        Self { limit: usual.limit.max(bytes.saturating_add(usual.reserve)), ..usual }
    }

    /// The bytes that the program and its threads leave for tables and data.
    pub fn room(self) -> u64 {
        self.limit.saturating_sub(self.reserve)
    }

    /// The most that passes [`Self::check`].
    pub(crate) fn spare(self) -> u64 {
        self.room().saturating_sub(LEAST_TABLE_BYTES)
    }

    /// Fails unless `what` can have `bytes`, and still search.
    pub(crate) fn check(self, bytes: u64, what: impl Display) -> Result<()> {
        let least = bytes.saturating_add(self.reserve + LEAST_TABLE_BYTES);
        if least <= self.limit {
            return Ok(());
        }
        // A little more, for what the work comes to hold later.
        let enough = least.saturating_add(LEAST_TABLE_BYTES + bytes / 8);
        Err(Error::LacksMemory(format!(
            "{what} needs a memory limit of {}, and has {}",
            Bytes(enough).rounded_up(),
            Bytes(self.limit)
        )))
    }
}

/// [`Self::DEFAULT`], for a pool of any usual size.
impl Default for Memory {
    fn default() -> Self {
        Self::on_threads(Self::DEFAULT, 128)
    }
}

/// The memory that this process can still take, on the machine and within its container.
pub(crate) fn available() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let on_machine = Some(system.available_memory()).filter(|&known| known > 0);
    on_machine.into_iter().chain(cgroup::memory_left()).min().unwrap_or(u64::MAX)
}

/// Whether `bytes` more would still leave as much again. Small amounts are not worth asking about.
pub(crate) fn has_room(bytes: u64) -> bool {
    bytes < 1 << 24 || bytes < available() / 2
}

/// Types that a [`Buffer`] may hold.
///
/// # Safety
///
/// All-zero bytes must be a valid value, the alignment at most a page, and the type without `Drop`.
#[allow(unsafe_code)]
pub(crate) unsafe trait Zeroed: Send + Sync {}

macro_rules! zeroed {
    ($($kind:ty),*) => {$(
        #[allow(unsafe_code)]
        // SAFETY: integers or bytes, plain or atomic, aligned to at most 64 bytes.
        unsafe impl Zeroed for $kind {}
    )*};
}

zeroed!([u128; 2], [ethnum::U256; 2]);
zeroed!(i8, u64, u128, std::sync::atomic::AtomicU64, portable_atomic::AtomicU128, Chunk);

/// 64 bytes on a 64-byte boundary.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Chunk(pub [u8; 64]);

/// A zeroed slice in a mapping of its own. Unlike a `Vec`, it reports failure instead of aborting,
/// uses huge pages where it can, and returns its memory to the system when dropped.
pub(crate) struct Buffer<T> {
    /// Owns the memory that `start` points to.
    _map: MmapMut,
    start: usize,
    len: usize,
    holds: PhantomData<T>,
}

impl<T: Zeroed> Buffer<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let buffer = Self::sparse(len)?;
        // Only a hint: without huge pages everything works, more slowly.
        #[cfg(target_os = "linux")]
        let _ = buffer._map.advise(memmap2::Advice::HugePage);
        Ok(buffer)
    }

    /// With small pages, for a table of which little may ever be touched.
    pub fn sparse(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>()).max(1);
        let mut map = MmapMut::map_anon(bytes).map_err(|cause| {
            Error::TooLarge(format!(
                "the system refused {} of memory ({cause}); raise its limit, or set a lower budget",
                Bytes(bytes as u64)
            ))
        })?;
        let start = map.as_mut_ptr().expose_provenance();
        Ok(Self { _map: map, start, len, holds: PhantomData })
    }
}

#[allow(unsafe_code)]
impl<T: Zeroed> Deref for Buffer<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        // SAFETY: the private mapping is page-aligned, holds `len` values that began as valid
        // zeros, and lives as long as `self`, through which alone it is reached.
        unsafe {
            std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.start), self.len)
        }
    }
}

#[allow(unsafe_code)]
impl<T: Zeroed> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        let start = std::ptr::with_exposed_provenance_mut(self.start);
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(start, self.len) }
    }
}

/// Starts to load what is at `address`, if anything, into the processor's cache.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
