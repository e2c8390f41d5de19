class «class|TILL» inherit DRAWER redefine open end
feature {NONE} -- ghost
	«member TILL/total|total»: INTEGER
	«constant|limit»: INTEGER = 3
	«function TILL/ring|ring» («parameter|a», «parameter|b»: INTEGER): STRING
 		local
			«local|mark»: CHARACTER
		«keyword|do»
			mark := '%''
			Result := "ghost %" ghost" + "[
				ghost " ghost
			]" + «ref in ring|a».out
		end
invariant
	positive: «ref in -|total» >= 0
end
