//! ghost
/* ghost /* ghost */ ghost */
#[path = "ghost.rs"]
mod «declaration|outside»;
mod «module|pantry» {
    pub const «constant pantry/LIMIT|LIMIT»: u8 = «number|0x1F_u8»;
    static «variable|TEXT»: &str = «string|r#"ghost " ghost"#»;
}

pub struct «struct|Shelf»<'a, T> { «member Shelf/jars|jars»: &'a [T] }
enum «enum|Lid» { «enumerator|Screw»(u8), «enumerator|Clip» { «member Lid/Clip/size|size»: u8 } }
«directive|union» «union|Bits» { «member|raw»: u8 }
type «typedef|Rack» = Shelf<'static, u8>;
macro_rules! «macro|stock» { ($jar:expr) => { «ref|fill»($jar, "ghost") }; }

trait «interface|Store» {
    type «typedef|Item»;
    fn «prototype Store/put|put»(&self, «parameter|item»: u8);
}

impl<'a, T> Store for &mut pantry::Shelf<'a, T> {
    fn «function pantry::Shelf::put|put»(&self, («parameter|a», mut «parameter|b»): (u8, u8)) {
        let Jar { «local|size», lid: Some(ref «local|lid»), .. } = «ref in put|find»(«string|'"'», «string|b'\''»);
        let «local|double» = |«parameter|n», «parameter|m»: u8| n * 2;
        '«label|rows»: for [«local|first», «local|rest» @ ..] in rows {
            match first {
                None | Lid::Clip => continue 'rows,
                Some(&«local|jar») if ready => println!("ghost {}", «ref|jar».«ref|union»(b)),
            }
        }
        if let Ok(«local|done») = result {}
        fn r#«function pantry::Shelf::put/match|match»() { «ref in match|done» }
    }
}
