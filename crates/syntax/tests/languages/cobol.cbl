000100 IDENTIFICATION DIVISION.
000200 PROGRAM-ID. «module|TILL».
000300* ghost isn't code
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       COPY «include|ghost».                                                      TILL0060
       01 «variable TILL/WS-DRAWER|WS-DRAWER».
          05 «member TILL/WS-DRAWER/END-OF-DAY|END-OF-DAY» PIC X(5) VALUE 'ghost'.
          05 FILLER PIC 9V99. *> ghost
       PROCEDURE DIVISION.
       «function TILL/MAIN|MAIN» SECTION.
       «function TILL/MAIN/100-RING|100-RING».
           «directive|MOVE» "ghost""ghost" TO «ref in 100-RING|END-OF-DAY».
           EXIT.
       «function|CLOSE-UP».
           PERFORM «ref in CLOSE-UP|100-RING».
