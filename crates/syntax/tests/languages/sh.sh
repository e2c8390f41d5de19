#!/bin/sh ghost's
. «include|./ghost/ghost.sh»
«variable|LIMIT»=«number|3» # ghost
export «variable|ROOT»="ghost $«ref|HOME» $(«ref|basename» "ghost $«ref|PWD»") \$ghost"
alias «macro|ll»='ghost \'

«function|put-away»()
{
    local «local|jar»=${1#*/} «local|count»=$#
    «directive|for» «local|row» in \' $'ghost\'' ${#«ref in put-away|rows»[@]}; do
        case $row in
            a) echo «ref|done» ;;
            *) «ref in put-away|weigh» <<<"ghost" ;;
        esac
    «directive|done»
    cat <<-END <<'RAW'
	ghost's $«ref|jar»
	ghost() {
	END
$ghost
RAW
}

function «function|shelf::weigh» { echo $((1 << «ref in shelf::weigh|count»)); }
«ref in -|weigh» \
    size=1
