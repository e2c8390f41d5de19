from libc.math cimport «ref|sqrt»
include «include|"ghost.pxi"»
DEF «constant|MESH» = 4
ctypedef unsigned long «typedef|size»
ctypedef int (*«typedef|sorter»)(int)

cdef extern from «include|"ghost.h"» nogil:
    double *«prototype|weigh»(int grams) except? -1
    ctypedef struct «struct|Grain»:
        char «member Grain/name|name»[8]
    enum «enum|Grade»:
        «enumerator|FINE» = 1, «enumerator|COARSE»

«directive|cdef» class «class|Sieve»(Base):
    """def ghost(): pass"""
    cdef public double[:, ::1] «member Sieve/holes|holes», «member|spare»
    cdef:
        int «member|count»

    cpdef inline int «function Sieve/shake|shake»(«parameter|self», const char *«parameter|label», «parameter|times»=2) noexcept:
        cdef size «local|at» = 0
        «local|total» = «ref in shake|weigh»(times, key=1)  # ghost
        total = f"ghost {«ref|at»}"
        self.count = total

def «function|riddle»(«parameter|n»: int, *«parameter|rest»):
    for «local|grain» in rest:
        print(«ref in riddle|grain»)
«variable|default» = «ref in -|Sieve»()
