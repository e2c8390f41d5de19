-- ghost
«keyword|CREATE» TABLE IF NOT EXISTS shop."«table shop::Sale|Sale»" (
  «member shop::Sale/id|id» integer, /* ghost */
  «member|note» varchar(10) DEFAULT 'ghost''s \',
  PRIMARY KEY (id)
);
create view «table|recent» as select E'ghost\'' from «ref|Sale»;
create or replace function «function|total»(«parameter|day» date) returns int as $body$
declare
  «local total/sum|sum» int;
begin
  return «ref in total|sum»; -- ghost
end;
$body$ language plpgsql;
create index «variable|by_note» on «ref in -|Sale» (note);
