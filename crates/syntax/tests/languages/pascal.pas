unit «module|Till»; { ghost }
interface
const «constant|Limit» = 3; (* ghost *)
type
  «enum|TCoin» = («enumerator|Penny», «enumerator|Pound»);
  «class|TTill» = class(TObject)
    «member TTill/FCash|FCash»: Integer;
    procedure «prototype TTill/Ring|Ring»(«parameter|A»: TCoin); virtual;
  end;
function «prototype|Total»: Integer;
implementation
procedure «prototype|Later»; forward;
procedure TTill.«function TTill::Ring|Ring»(var «parameter|A», «parameter|B»: TCoin);
var
  «local|Mark»: Char;
  function «function TTill::Ring/Inner|Inner»: Integer;
  begin
  end;
«keyword|BEGIN»
  case A of
    Penny: Show('ghost''s { \', «ref|Mark»); // ghost
  end;
  «ref in Ring|Inner»;
end;
begin
  «ref in -|Total»;
end.
