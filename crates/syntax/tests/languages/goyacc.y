%{
package «namespace|calc»
%}
%union { «member|number» int }
%%
«function|sum» : sum '+' { «local sum/total|total» := «ref in sum|add»($1); $$ = total }
%%
func «function|add»(«parameter|n» int) int { return n }
