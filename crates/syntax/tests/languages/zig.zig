//! ghost
const «variable|std» = @import(«include|"ghost"»);
var «variable|limit»: u8 = «number|0x1F»;

pub const «struct|Shelf» = struct {
    «member Shelf/size|size»: u8 = «string|'"'»,

    pub fn «function Shelf/put|put»(«parameter|self»: *Shelf, comptime «parameter|T»: type) !void {
        const «local|text» =
            «string|\\ghost " ghost»
        ;
        for (self.jars) |«local|jar»| try «ref in put|fill»(jar, "ghost \" ghost");
        limit = 1;
    }
};

const «enum|Lid» = enum { «enumerator|screw», «enumerator|clip» };
const «union|Bits» = union { «member|raw»: u8 };
const «enum|Fault» = error{«enumerator|Full»};
extern fn «prototype|weigh»() u8;

test "«function|fills up»" {
    var «local|shelf» = «ref in fills up|Shelf»{};
}
