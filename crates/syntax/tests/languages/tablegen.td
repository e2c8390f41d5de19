«comment|// ghost»
«comment|/* outer /* ghost */ def ghost; */»
«directive|include» «include|"llvm/ghost.td"»
«directive|#ifndef» «ref|GUARD»
#define «macro GUARD|GUARD»

«keyword|class» «class|Inst»<bits<4> «parameter Inst/op|op», list<list<int>> «parameter|uses» = [[1], [«number|0b10»]],
           string «parameter|asm» = «string|"a, \"ghost\" \\"»> : «ref|Base»<op, {0, 1}> {
  field bits<32> «member Inst/Bits|Bits» = {0, 1};
  «ref|Register» «member Inst/Reg|Reg»;
  dag «member|Operands» = (ins GPR:$«ref|in», GPR:$«keyword|def»);
  let Bits{3-0} = !if(!eq(op, 0), 1, op);
  code «member|Predicate» = [{
    «comment|// ghost's }»
    if (N->«ref|hasOneUse»() && c != '"') { return «string|"ghost"»; }
    int local;
  }];
  let description = «string|[{ It's a "ghost }]»;
  assert !gt(op, 0), "ghost";
}
class «class|Marker»;

multiclass «multiclass|Arith»<string «parameter Arith/Suffix|Suffix»> {
  def «record Arith/rr|rr» : Inst<0>;
  def «record Arith/8ri|8ri» : Inst<1> { bit «member Arith/8ri/Wide|Wide» = 1; }
  def NAME # «record Arith/_B|_B» : Inst<2>;
  def Suffix.Letter#"«record Arith/mem|mem»" : Inst<3>;
  def «record|NAME»#Suffix : Inst<4>;
  defm "" : «ref|Other»<Suffix>;
  defvar «local Arith/width|width» = 8;
}

let Predicates = [«ref|HasV8»], Mask = {1, 0} in {
  def «record t2CSEL|t2CSEL» : «ref|Inst»<«number|0x8»>;
  defm «record t2ADD|t2ADD» : Arith<"s">, Other;
}
let isBranch = 1 in
def «record Jump|Jump» : Inst<5>;
foreach «local|Index» = {0-3} in {
  if !eq(Index, 0) then
    def «record Zero|Zero»#Index;
  else {
    def Index#«record _reg|_reg» : Register<"r"#Index>;
  }
}
def : Pat<(«ref|add» GPR:$a, GPR:$b), (t2ADDrr $a, $b)> { let Size = 4; }
defvar «variable Limit|Limit» = !mul(2, 3);
deftype «typedef|Names» = list<string>;
defset list<Inst> «variable|All» = {
  def «record All/Member|Member» : Inst<6>;
}
def «record Last|Last»;
#else
#endif
