//! The macros and functions of the C family that write to an argument.

use super::{check_glob, matches};

/// How an argument names what a macro writes.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Passing {
    /// Only as `&x`. A plain `x` is a pointer, and is not itself written.
    Address,
    /// As `x` or as `&x`.
    Name,
}

/// Says that the calls of some macros write to one argument.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct WriteRule {
    glob: String,
    argument: usize,
}

impl WriteRule {
    /// `argument` counts from 0.
    pub fn new(glob: &str, argument: usize) -> Result<WriteRule, String> {
        check_glob(glob).map(|()| WriteRule { glob: glob.to_owned(), argument })
    }
}

/// Each argument's index, with the globs of the macros that write it.
const BUILTIN: &[(usize, Passing, &str)] = &[
    // Linux.
    (
        0,
        Passing::Name,
        "WRITE_ONCE __WRITE_ONCE smp_store_mb virt_store_mb rcu_assign_pointer RCU_INIT_POINTER \
         rcu_replace_pointer get_user __get_user unsafe_get_user do_div sector_div swap \
         *_cpu_write *_cpu_add *_cpu_add_return *_cpu_sub *_cpu_sub_return *_cpu_inc \
         *_cpu_inc_return *_cpu_dec *_cpu_dec_return *_cpu_and *_cpu_or *_cpu_xchg *_cpu_cmpxchg",
    ),
    (1, Passing::Name, "swap"),
    (
        0,
        Passing::Address,
        "*xchg* *_store_release *atomic*_set *atomic*_set_release *atomic*_inc* *atomic*_dec* \
         *atomic*_add_unless refcount_set *refcount_inc* *refcount_dec* local_set local_inc* \
         local_dec* local64_set local64_inc* local64_dec* set_mask_bits",
    ),
    (
        1,
        Passing::Address,
        "*try_cmpxchg* *atomic_add* *atomic_sub* *atomic_and* *atomic_or *atomic_xor \
         *atomic64_add* *atomic64_sub* *atomic64_and* *atomic64_or *atomic64_xor \
         *atomic_long_add* *atomic_long_sub* *atomic_long_and* *atomic_long_or *atomic_long_xor \
         *atomic*_fetch_* *refcount_add* *refcount_sub* local_add* local_sub* local64_add* \
         local64_sub*",
    ),
    (
        1,
        Passing::Name,
        "set_bit __set_bit clear_bit __clear_bit change_bit __change_bit assign_bit __assign_bit \
         *clear_bit_unlock *test_and_set_bit* *test_and_clear_bit* *test_and_change_bit \
         *set_bit_le *clear_bit_le",
    ),
    // C11, GCC and Windows.
    (
        0,
        Passing::Address,
        "*atomic_store* *atomic_exchange* *atomic_compare_exchange* *atomic_fetch_* \
         __atomic_*_fetch __atomic_clear __atomic_test_and_set atomic_init atomic_flag_* \
         __sync_* Interlocked* _Interlocked* memset memcpy memmove",
    ),
];

/// How the macro called `name` takes the argument at index `argument`, if it writes to that.
pub(crate) fn passing(own: &[WriteRule], name: &str, argument: usize) -> Option<Passing> {
    let is_named = |glob: &str| matches(glob.as_bytes(), name.as_bytes());
    if own.iter().any(|rule| rule.argument == argument && is_named(&rule.glob)) {
        return Some(Passing::Name);
    }
    let rules = BUILTIN.iter().filter(|(index, ..)| *index == argument);
    rules.filter(|(.., globs)| globs.split(' ').any(is_named)).map(|&(_, it, _)| it).max()
}
