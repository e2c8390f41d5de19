module «module|Garden»
#= ghost #= nested =# ghost =#
const «constant Garden/DEPTH|DEPTH» = «number|3»
abstract type «typedef|Plant» end
@enum «enum|Season» «enumerator|spring»=1 «enumerator|autumn»

mutable struct «struct|Bed»{T} <: Plant
    «member Garden/Bed/rows|rows»::Vector{T}
    «member|name»
    «function|Bed»() = new{Int}([], "ghost")
end

"""
function ghost() end
"""
function «function Garden/sow!|sow!»(«parameter|bed»::Bed{T}, «parameter|seed» = '"'; «parameter|deep»...) where {T}
    «local|last», «local|other» = bed.rows[end]', [x for «local|x» in bed.rows if x != :end]
    for «local|row» in bed.rows
        if row > 0 println("ghost $«ref|row» $(«ref|DEPTH»)", r"ghost$(") end
    end
    map(bed.rows) do «local|each»
        each
    end
    «ref in sow!|last»
end

Base.«function Garden/Base::length|length»(«parameter|bed»::Bed)::Int = «ref in length|count»(bed)
«ref in -|sow!»(Bed(), 1) == 2
macro «function|twice»(«parameter|code») quote $code end end
end
«variable outside|outside» = 1 # ghost
