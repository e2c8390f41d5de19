# ghost
set «variable|limit» 3 ;# ghost
namespace eval «namespace|shop» {
    variable «variable shop/cash|cash» 0
}
«directive|proc» ::shop::«function shop::ring|ring» {«parameter|item» {«parameter|count» 1}} {
    set «local|text» "ghost \" \[ghost $«ref|item» [«ref in ring|price» "ghost"]"
    set text a#«ref|b»
    puts \{
    regexp {"} $«ref in ring|text»
}
«ref in -|ring» 1
