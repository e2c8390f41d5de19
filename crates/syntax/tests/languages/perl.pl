«directive|package» «module|Shop::Till»;
use constant { «constant|LIMIT» => 3, «constant|FLOOR» => 1 };
require «include|"ghost.pl"»;
our (@«variable|ISA», $«variable|VERSION»);

=head1 ghost

sub ghost { it's }

=cut

sub «function Shop::Till/ring|ring» {
    my ($«parameter|self», %«parameter|if») = @_;
    my $«local Shop::Till/ring/half|half» = $«ref|print» / 2 + $#«ref|items» / «ref|scale»(); # ghost
    my @«local|words» = split /ghost'{/, "ghost $«ref|half» \$ghost @{[ «ref|tally»("ghost") ]}";
    $half =~ s{ghost{2}} {ghost$«ref|unit»}gx;
    $half =~ s/ghost/«ref in ring|twice»($1)/e;
    $half =~ tr/ghost/ghost/;
    $if{«ref|s»} = { «ref|y» => q(ghost (ghost) $ghost), «ref|for» => $self->«ref|q»(1) };
    local $" = $';
    print <<ONE, <<~'TWO', «ref|after»;
ghost $«ref|total» }
ONE
    $ghost
    TWO
    return $half << 2, &main'«ref in ring|old»;
}
sub «prototype|later»;
sub Other::«function Shop::Till/Other::sum|sum»($«parameter|a», $«parameter|b» = 1) { $a + $b }
«ref in -|ring»();
__END__
ghost
