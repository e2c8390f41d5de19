#[=[ ghost
]] ghost ]=]
«directive|include»(«include|ghost»)
option(«option|WITH_TILL» "ghost" ON)
set(«variable|TILL_NAME» "ghost ${«ref|PREFIX»_${«ref|KIND»}} \" \${ghost}") # ghost
set(TILL_${KIND} [[ghost
"ghost]] a\#«ref|b»)
FUNCTION(«function|add_till» «parameter add_till/name|name»)
  set(«local|sources» a.c)
  set(sources ${sources} b.c)
  set(«variable|RESULT» 1 PARENT_SCOPE)
  foreach(«local|file» ${sources})
    «ref in add_till|add_library»(${name} ${file})
  endforeach()
endfunction()
macro(«macro|tidy»)
endmacro()
«ref in -|add_executable»(«target|till-tool» main.c)
