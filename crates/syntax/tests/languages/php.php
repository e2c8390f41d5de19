<p>ghost's</p>
<?php
namespace Shop\«namespace Shop::Pantry|Pantry»;

require_once «include|'ghost.php'»;
const «constant|LIMIT» = «number|0x1F»; # ghost
define('«constant|DEPTH»', 2);
$«variable|shelf» = «ref in -|build»();

#[«ref|Entity»]
abstract «directive|class» «class|Shelf» extends Base
{
    private array $«member Shelf/jars|jars» = [], $«member|lids»;
    const «constant|SIZE» = 'ghost \' $ghost';

    public function «function|__construct»(private int $«member Shelf/size|size», ...$«parameter|rest») {}
    abstract function «prototype|empty»();

    function «function Shelf/list|list»(&$«parameter|class»)
    {
        $«local|text» = "ghost $«ref in list|class» ghost {$this->«ref|jars»['ghost']}";
        $text = <<<TEXT
            ghost $«ref|text» ghost
            TEXT . <<<'RAW'
            $ghost
            RAW;
        [$«local|a», $«local|b»] = array_map(fn($«parameter|jar») => $jar->«ref|default», $class);
        foreach ($rows as $«local|key» => $«local|row») { static $«local|seen»; }
        try {} catch (Full $«local|error») {}
    }
}

interface «interface|Store» {}
trait «interface|Counts» {}
enum «enum|Lid» { case «enumerator|Screw»; }
function «function|build»() { /* ghost */ }
?>
ghost
