-- ghost
package body Shop.«module Shop::Till|Till» is
   «constant|Limit» : constant := «number|3»;
   type «enum|Coin» is («enumerator|Penny», «enumerator|Pound»);
   type «struct|Drawer» is record
      «member|Total», «member Shop::Till/Drawer/Count|Count» : Integer;
   end record;
   procedure «prototype|Open» («parameter|D» : Drawer);
   function «function Shop::Till/Ring|Ring» («parameter|A», «parameter|B» : in Coin) return String is
      «local Shop::Till/Ring/Mark|Mark» : Character := Character'(«string|'"'»);
   «keyword|BEGIN»
      for «local|I» in «ref|A»'Range loop
         if I > 1 then null; end if;
      end loop;
      declare
         «local|Inner» : Integer;
      begin
         null;
      end;
      return "ghost ""ghost"" -- \" & «ref in Ring|Mark»;
   end Ring;
begin
   «ref in -|Open» (D);
end Shop.Till;
