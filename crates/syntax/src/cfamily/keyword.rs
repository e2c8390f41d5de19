//! The keywords of each dialect, in a hash table that is built at compile time.

use super::Dialect;
use super::lexeme::Tag;

/// The dialects in which a word is a keyword.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Availability {
    All,
    OnlyC,
    OnlyCxx,
    /// A compiler extension. The parser understands it, but programs also define it as a macro, so
    /// it stays an identifier.
    Extension,
}

use Availability::{All, Extension, OnlyC, OnlyCxx};

const GROUPS: &[(Tag, Availability, &[&str])] = &[
    (Tag::Type, All, &["auto", "char", "double", "float", "int", "long", "short", "signed"]),
    (Tag::Type, All, &["unsigned", "void", "_Bool", "_Complex", "_Imaginary"]),
    (Tag::Type, OnlyCxx, &["bool", "char8_t", "char16_t", "char32_t", "wchar_t"]),
    (Tag::Type, Extension, &["__int64", "__int128", "__signed__", "__auto_type"]),
    (Tag::Qualifier, All, &["const", "volatile"]),
    (Tag::Qualifier, OnlyC, &["restrict"]),
    (Tag::Qualifier, Extension, &["__const", "__restrict", "__restrict__", "__volatile__"]),
    (Tag::Qualifier, Extension, &["_Nonnull", "_Nullable", "__block"]),
    (Tag::Specifier, All, &["inline", "register", "static", "_Noreturn", "_Thread_local"]),
    (Tag::Specifier, OnlyCxx, &["consteval", "constexpr", "constinit", "explicit", "export"]),
    (Tag::Specifier, OnlyCxx, &["mutable", "thread_local", "virtual"]),
    (Tag::Specifier, Extension, &["__inline", "__inline__", "__forceinline", "__thread"]),
    (Tag::Specifier, Extension, &["__global__", "__device__", "__host__", "__shared__"]),
    (Tag::Specifier, Extension, &["__constant__", "__forceinline__", "__extension__"]),
    (Tag::Typeof, All, &["_Atomic", "_BitInt"]),
    (Tag::Typeof, OnlyC, &["typeof"]),
    (Tag::Typeof, OnlyCxx, &["decltype"]),
    (Tag::Typeof, Extension, &["__typeof", "__typeof__"]),
    (Tag::Attribute, All, &["_Alignas", "_Pragma"]),
    (Tag::Attribute, OnlyCxx, &["alignas"]),
    (Tag::Attribute, Extension, &["__attribute", "__attribute__", "__declspec", "__pragma"]),
    (Tag::Asm, All, &["asm"]),
    (Tag::Asm, Extension, &["__asm", "__asm__"]),
    (Tag::Typedef, All, &["typedef"]),
    (Tag::Extern, All, &["extern"]),
    (Tag::Friend, OnlyCxx, &["friend"]),
    (Tag::Struct, All, &["struct"]),
    (Tag::Struct, OnlyCxx, &["__interface"]),
    (Tag::Class, OnlyCxx, &["class"]),
    (Tag::Union, All, &["union"]),
    (Tag::Enum, All, &["enum"]),
    (Tag::Namespace, OnlyCxx, &["namespace"]),
    (Tag::Using, OnlyCxx, &["using"]),
    (Tag::Template, OnlyCxx, &["template"]),
    (Tag::Typename, OnlyCxx, &["typename"]),
    (Tag::Concept, OnlyCxx, &["concept"]),
    (Tag::Requires, OnlyCxx, &["requires"]),
    (Tag::Operator, OnlyCxx, &["operator"]),
    (Tag::Access, OnlyCxx, &["private", "protected", "public"]),
    (Tag::Exceptions, OnlyCxx, &["noexcept", "throw"]),
    (Tag::Conditional, All, &["if", "switch", "while"]),
    (Tag::For, All, &["for"]),
    (Tag::Try, OnlyCxx, &["try"]),
    (Tag::Catch, OnlyCxx, &["catch"]),
    (Tag::Prefix, All, &["do", "else"]),
    (Tag::Case, All, &["case"]),
    (Tag::Default, All, &["default"]),
    (Tag::Jump, All, &["break", "continue", "goto", "return"]),
    (Tag::Jump, OnlyCxx, &["co_return"]),
    (Tag::Allocation, OnlyCxx, &["delete", "new"]),
    (Tag::Expression, All, &["sizeof", "_Alignof", "_Generic", "_Static_assert"]),
    (Tag::Expression, OnlyCxx, &["alignof", "co_await", "co_yield", "static_assert", "typeid"]),
    (Tag::Expression, OnlyCxx, &["const_cast", "dynamic_cast", "reinterpret_cast", "static_cast"]),
    (Tag::Expression, OnlyCxx, &["false", "nullptr", "this", "true"]),
    (Tag::Punctuation, OnlyCxx, &["and", "and_eq", "bitand", "bitor", "compl", "not", "not_eq"]),
    (Tag::Punctuation, OnlyCxx, &["or", "or_eq", "xor", "xor_eq"]),
];

const MAX_KEYWORD_LENGTH: usize = size_of::<u128>();
const SLOT_BITS: u32 = 12;

#[derive(Clone, Copy)]
pub(super) struct Keyword {
    /// The word's bytes, little-endian and padded with zeros.
    packed: u128,
    pub(super) tag: Tag,
    pub(super) availability: Availability,
}

/// A perfect hash table, so that a lookup has one branch.
struct KeywordTable {
    multiplier: u64,
    /// Indexes into `keywords`, whose first entry matches no word.
    slots: [u8; 1 << SLOT_BITS],
    keywords: [Keyword; 256],
}

static TABLE: KeywordTable = {
    const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
    let mut multiplier = GOLDEN;
    loop {
        if let Some(table) = KeywordTable::without_collisions(multiplier) {
            break table;
        }
        multiplier = multiplier.wrapping_mul(GOLDEN);
    }
};

impl KeywordTable {
    const fn without_collisions(multiplier: u64) -> Option<KeywordTable> {
        let unused = Keyword { packed: u128::MAX, tag: Tag::Word, availability: Extension };
        let mut table = KeywordTable { multiplier, slots: [0; _], keywords: [unused; _] };
        let mut groups = GROUPS;
        let mut count = 0;
        while let [group, later_groups @ ..] = groups {
            let (tag, availability, mut words) = *group;
            while let [word, later_words @ ..] = words {
                let packed = pack(word.as_bytes());
                let slot = table.slot(packed);
                if table.slots[slot] != 0 {
                    return None;
                }
                count += 1;
                table.slots[slot] = count;
                table.keywords[count as usize] = Keyword { packed, tag, availability };
                words = later_words;
            }
            groups = later_groups;
        }
        Some(table)
    }

    const fn slot(&self, packed: u128) -> usize {
        let folded = (packed as u64).wrapping_add((packed >> 64) as u64);
        (folded.wrapping_mul(self.multiplier) >> (64 - SLOT_BITS)) as usize
    }
}

/// For each word length, the mask of a packed word. The mask for longer words is 0, so they never
/// match.
static MASKS: [u128; MAX_KEYWORD_LENGTH + 2] = {
    let mut masks = [0; _];
    let mut length = 1;
    while length <= MAX_KEYWORD_LENGTH {
        masks[length] = u128::MAX >> (8 * (MAX_KEYWORD_LENGTH - length));
        length += 1;
    }
    masks
};

const fn pack(word: &[u8]) -> u128 {
    let mut padded = [0; MAX_KEYWORD_LENGTH];
    padded.split_at_mut(word.len()).0.copy_from_slice(word);
    u128::from_le_bytes(padded)
}

/// The keyword, of any dialect, that the first `length` bytes of `rest` spell.
#[inline(always)]
pub(super) fn find(rest: &[u8], length: usize) -> Option<&'static Keyword> {
    // Reading past the word and masking is much faster than a copy of variable length.
    let chunk = rest.first_chunk().map_or_else(|| pack(rest), |&chunk| u128::from_le_bytes(chunk));
    let packed = chunk & MASKS[length.min(MAX_KEYWORD_LENGTH + 1)];
    let keyword = &TABLE.keywords[usize::from(TABLE.slots[TABLE.slot(packed)])];
    (keyword.packed == packed).then_some(keyword)
}

impl Keyword {
    pub(super) fn is_reserved_in(&self, dialect: Dialect) -> bool {
        self.availability == All
            || self.availability == if dialect == Dialect::Cxx { OnlyCxx } else { OnlyC }
    }
}

pub(crate) fn is_reserved(dialect: Dialect, word: &str) -> bool {
    find(word.as_bytes(), word.len()).is_some_and(|keyword| keyword.is_reserved_in(dialect))
}

/// The tag of an Objective-C keyword, given without its `@`.
pub(super) fn after_at_sign(word: &[u8]) -> Option<Tag> {
    Some(match word {
        b"interface" | b"implementation" => Tag::AtInterface,
        b"protocol" => Tag::AtProtocol,
        b"class" => Tag::AtClass,
        b"property" => Tag::AtProperty,
        b"end" => Tag::AtEnd,
        b"catch" => Tag::Catch,
        b"synchronized" => Tag::Conditional,
        b"try" | b"finally" | b"autoreleasepool" | b"optional" | b"required" => Tag::Prefix,
        b"public" | b"protected" | b"private" | b"package" => Tag::Prefix,
        b"throw" | b"synthesize" | b"dynamic" | b"import" | b"compatibility_alias" => Tag::Jump,
        b"selector" | b"encode" | b"available" | b"defs" => Tag::Expression,
        _ => return None,
    })
}
