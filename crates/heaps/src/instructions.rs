//! The choice of vector instructions.
//!
//! The hot loops are plain Rust, shaped so that the compiler vectorises them. [`Instructions::run`]
//! has its caller's code compiled once for each instruction set, and picks a copy at run time.

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instructions(Set);

#[derive(Clone, Copy, Debug)]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Instructions {
    pub(crate) const PORTABLE: Self = Self(Set::Portable);

    /// The narrowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let sets = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            let avx512 = avx2
                && has!("avx512bw")
                && has!("avx512vl")
                && has!("avx512vbmi")
                && has!("avx512vbmi2");
            [(Set::Portable, true), (Set::Avx2, avx2), (Set::Avx512, avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let sets = [(Set::Portable, true)];
        sets.into_iter().filter_map(|(set, present)| present.then_some(Self(set)))
    }

    pub(crate) fn widest() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    /// Whether it has every feature that [`with_avx512`] names.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn has_avx512(self) -> bool {
        matches!(self.0, Set::Avx512)
    }

    /// Only code inlined into `work` gets the instructions, so mark it and its callees
    /// `#[inline(always)]`.
    #[allow(unsafe_code)] // There is no safe way to call code built for a detected feature.
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Set::Portable => work(),
            // SAFETY: only `available` makes this variant, after detecting the features.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512bw,avx512vl,avx512vbmi,avx512vbmi2")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}
