//! What the ranking knows of English, and of how programmers shorten it.

use frostem::{Algorithm, Stemmer};

/// Words that shape a question and say nothing of its subject.
const STOP_WORDS: &str = "a about across actually after against also an and another any are around as \
    at be because been before being between both but by can code could did do does doing done during \
    each either for from get gets had happen happens has have having he her here his how i if \
    implement implementation implemented implements in inside instead into is it its itself just like \
    may me might must my no nor not of on one only onto or other our out over per several shall she \
    should so some someone something such than that the their them then there these they this those \
    through to too under until up upon us use used uses using very via was we were what when whenever \
    where whether which while who whom whose why will with within without work works would you your";

/// Words that code uses for one another: a word, then its abbreviations or irregular forms.
const SHORT_FORMS: &str = "acknowledge ack, address addr, allocate alloc, application app, \
    argument arg, asynchronous async, attribute attr, authenticate auth authn, authorize auth authz, \
    average avg, background bg, binary bin, block blk, boolean bool, buffer buf, build built, \
    button btn, calculate calc, callback cb, catch caught, certificate cert, channel chan, \
    character char, checksum csum, child children, choose chose chosen, column col, command cmd, \
    compare cmp, condition cond, configure config conf cfg, connect conn, constant const, \
    context ctx, control ctl ctrl, convert conv, count cnt, current cur curr, database db, \
    debug dbg, declare decl, define def, delete del, dependency dep, descriptor desc, \
    destination dest dst, device dev, dictionary dict, difference diff, directory dir, \
    document doc, driver drv, element elem, environment env, error err, evaluate eval, execute exec, \
    expression expr, extension ext, filesystem fs, find found, format fmt, function func fn, \
    generate gen, header hdr, hide hidden, hold held, identifier id, image img, index idx indices, \
    information info, initialize init, instruction instr insn, integer int, interface iface, \
    interrupt irq, iterate iter, javascript js, keep kept, kubernetes k8s, language lang, length len, \
    library lib, manager mgr, maximum max, memory mem, message msg, minimum min, module mod, \
    namespace ns, navigate nav, network net, number num, object obj, operation op, option opt, \
    organization org, package pkg, packet pkt, parameter param, password passwd pwd, permission perm, \
    pointer ptr, position pos, previous prev, priority prio, process proc, property prop, \
    protocol proto, receive recv rx, reference ref, register reg, repository repo, request req, \
    response resp, run ran, schedule sched, send sent, sequence seq, service svc, show shown, \
    socket sock, source src, specification spec, standard std, statement stmt, statistic stat, \
    string str, synchronize sync, system sys, table tbl, temporary temp tmp, throw thrown, \
    transaction txn, transmit tx xmit, utility util, value val, variable var, vector vec, \
    version ver, websocket ws, write written wrote";

/// What may follow a root.
const ENDINGS: &str = "e s es ed ing ings er ers or ors y ies ied ier ly al als ion ions ation ations \
    ate ates ated ating ator ators ication ity ities ive ment ments ance ence ency encies ent able \
    ize izes ized izing izer izers ization";

/// A root of fewer letters starts too many other words.
const SHORTEST_ROOT: usize = 3;

/// `word` is folded, here and below.
pub(super) fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.split(' ').any(|it| it == word)
}

pub(super) fn stem(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}

/// The words that the stemmer takes for `word`, and then those that only have the same root, such as
/// `parser` for `parse`. Most are no English, which does no harm.
///
/// Making these spares stemming every word of the index and of the files that are read.
pub(super) fn inflections(word: &str) -> (Vec<String>, Vec<String>) {
    let own = stem(word);
    if own.len() < SHORTEST_ROOT || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return (vec![word.to_owned(), own], Vec::new());
    }
    let shared = word.bytes().zip(own.bytes()).take_while(|(a, b)| a == b).count();
    let mut roots = vec![own.clone(), word[..shared].to_owned()];
    for ending in ["e", "i", "er", "or"] {
        roots.extend(own.strip_suffix(ending).filter(|it| it.len() > 3).map(str::to_owned));
    }
    roots.retain(|root| root.len() >= SHORTEST_ROOT);
    let mut words = vec![word.to_owned(), own.clone()];
    for root in roots {
        let last = &root[root.len() - 1..];
        words.extend(ENDINGS.split(' ').map(|ending| format!("{root}{ending}")));
        words.extend(["ed", "ing", "er"].map(|ending| format!("{root}{last}{ending}")));
        words.push(root);
    }
    words.sort_unstable();
    words.dedup();
    words.into_iter().partition(|it| it == word || stem(it) == own)
}

/// The abbreviations of a word with these `inflections`, or what it is short for.
pub(super) fn short_forms(inflections: &[String]) -> Vec<String> {
    let mut forms = Vec::new();
    for group in SHORT_FORMS.split(", ") {
        if group.split(' ').any(|word| inflections.iter().any(|it| it == word)) {
            forms.extend(group.split(' ').flat_map(|word| [word.to_owned(), format!("{word}s")]));
        }
    }
    forms
}
