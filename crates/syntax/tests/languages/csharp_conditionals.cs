class «class|Pump»
#if OLD // ghost
    : «ref|Machine»
#endif
{
«directive|#if» «ref|ASYNC»
  public async Task «function Pump/PrimeAsync|PrimeAsync»(int «parameter Pump/PrimeAsync/strokes|strokes») {
#else
#if FAST
  public void «function Pump/Rush|Rush»(string «parameter|why» = "ghost") {
#elif SLOW
  public void «function Pump/Crawl|Crawl»() {
#else
  public void «function Pump/Prime|Prime»(int «parameter Pump/Prime/strokes|strokes») {
#endif
#endif
    int «local|done» = 0;
  }
  int «function Pump/Later|Later»() => 1;
}
