`include «include|"ghost.vh"»
`define «macro|WIDTH» 8 // ghost
«keyword|module» «module|till» #(parameter «constant|DEPTH» = «number|4'hF») (input wire [7:0] «member till/coin|coin», «member|note», output «member|bell»);
  reg [`«ref|WIDTH»-1:0] «variable till/cash|cash» = 0, «variable|spare»; /* ghost */
  typedef enum logic { «enumerator|OPEN», «enumerator|SHUT» } «typedef|state_t»;
  «ref|drawer» #(.N(2)) «node till/front|front» (.in(coin));
  function automatic [7:0] «function till/twice|twice»(input [7:0] «parameter|x»);
    integer «local|i»;
    $display("ghost \" endfunction", «ref in twice|x»);
  endfunction
  assign bell = «ref in -|cash»;
endmodule
