CREATE OR REPLACE PACKAGE BODY «module|till» AS
  «variable till/cash|cash» NUMBER := 0;
  TYPE «struct|coin» IS RECORD («member till/coin/worth|worth» NUMBER(3, 1), «member|year» DATE);
  PROCEDURE «prototype|close_up»;
  FUNCTION «function till/ring|ring»(«parameter|item» IN VARCHAR2) RETURN NUMBER IS
    «local till/ring/mark|mark» VARCHAR2(9) := q'[ghost's]';
  BEGIN
    IF cash > 0 THEN
      cash := CASE WHEN item IS NULL THEN 0 END;
    END IF;
    RETURN «ref in ring|cash»;
  END ring;
BEGIN
  «ref in -|close_up»;
END till;
/
