/* ghost */
%option noyywrap
%x «constant|QUOTED» «constant|RAW»
%{
static int «variable|depth»;
%}
«macro|DIGIT»  [0-9ghost]
%%
{«ref|DIGIT»}+"ghost { "[ {]  { int «local|value» = «ref|parse»("}ghost");
             return value; }
ghost\ x   return «ref|WORD»; // ghost
<«ref|QUOTED»>{
  ghost\"  «ref|BEGIN»(RAW);
}
%%
int «function|parse»(const char *«parameter|text») { return 0; }
