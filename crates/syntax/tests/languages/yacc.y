%{
#include «include|"ghost.h"»
static int «prototype|add»(int, int); /* ghost */
%}
%union { int «member|coins»; }
%code requires { struct «struct|purse» { int «member purse/size|size»; }; }
%«directive|token» <coins> «constant|COIN» 300 "ghost" «constant|NOTE»
%left '{' «ref|NOTE»
%%
/* ghost: ; */
«function|total» : «ref in total|total» COIN { int «local total/sum|sum» = «ref in total|add»($1, '}'); /* } ghost */ $$ = sum; }
  | ':' { if (1) { puts("ghost %%"); } }
  ;
«function|empty»
  : %empty
%%
int «function|add»(int «parameter add/a|a», int «parameter|b») { return «ref in add|a» % b; }
