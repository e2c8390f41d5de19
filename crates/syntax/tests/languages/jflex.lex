package «namespace|calc»;
%%
%class Scanner
%{
  int «member|depth»;
%}
«macro|Digit» = [0-9ghost]
%state «constant|QUOTED»
%%
<QUOTED> {
  "ghost" | {«ref|Digit»} ghost { int «local|value» = «ref|depth»; }
}
