C     ghost isn't code
* ghost
      DOUBLE PRECISION FUNCTION «function|AREA»(«parameter|A»,
c ghost
     $   «parameter AREA/B|B»)
      CHARACTER*8 «local|NAME», «local|TITLE»*(20)
      DO 10 I = 1, 2
         CALL «ref in AREA|SHOW»(«string|'ghost
     1ghost'», «ref|B») ! ghost
   10 CONTINUE
      END                                                               AREA0090
      SUBROUTINE «function NEXT|NEXT»
      END
