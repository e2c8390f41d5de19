#include «include|<ghost.h>»
#define «macro|LIMIT» «number|0x10»

struct «struct|jar» { int «member jar/size|size»; }; // ghost \
   ghost

static int «function|weigh»(struct jar *«parameter weigh/jar|jar»)
{
    const char *«local|label» = «string|"ghost \" /* ghost"»;
    return jar->«ref in weigh|size» + «string|'"'» + «ref|LIMIT»;
}

int «variable|total» = «ref in -|LIMIT»;
