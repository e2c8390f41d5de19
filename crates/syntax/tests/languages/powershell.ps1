<# ghost
#>
$«variable|Limit» = 3 # ghost
«directive|Function» «function|Get-Total» {
    param([int]$«parameter Get-Total/Count|Count» = 1, $«parameter|If»)
    $«local|text» = "ghost `" `$ghost $«ref|Count» $(«ref in Get-Total|Format-Coin» "ghost") C:\"
    $TEXT = @'
ghost ' $ghost }
'@
    @"
ghost " $«ref in Get-Total|If»
"@
}
class «class|Till» {
    [int]$«member Till/Cash|Cash»
    [void] «function Till/Ring|Ring»([int]$«parameter|n») { $this.«ref in Ring|Cash» += $n }
}
«ref in -|Get-Total» 'ghost''s'
