(* ghost (* ghost *) ghost *)
type «enum|coin» = «enumerator coin/Penny|Penny» | «enumerator|Note» of int
type 'a «struct|drawer» = { mutable «member drawer/cash|cash» : 'a; «member|owner» : string }
let «variable|limit» = «number|3»
module «module|Till» = struct
  let rec «function Till/ring'|ring'» «parameter|item» ~«parameter|note» =
    let «local Till/ring'/mark|mark» = '"' in
    «ref in ring'|print» "ghost \" (*" {id|ghost |} ghost|id} mark
  and «function Till/close|close» = function
  | _ -> «ref in close|limit»
end
let () =
  let «local|x» = 1 in «ref in -|ignore» x
external «prototype|beep» : unit -> unit = "ghost"
