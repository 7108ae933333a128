# Takes the manual's Markdown apart, and plays its examples.
package Manual;

use strict;
use warnings FATAL => 'all';

use Exporter 'import';
use IPC::Run;
use ParquetFile 'put';
use PostgreSQL::Test::Utils;

our @EXPORT_OK = qw(parts prose play);

# A page's headings, as { anchor }, and its fenced blocks, as { language, file, text }.
sub parts
{
	my ($page) = @_;
	my (@parts, %seen);

	while ($page =~ /^\#+[ ](?<title>[^\n]*)
				   | ^[ ]*```(?<language>\w*)[ ]?(?<file>[^\n]*)\n (?<text>.*?) ^[ ]*```$/msgx)
	{
		my %part = %+;

		# As GitHub makes it.
		if (defined $part{title})
		{
			my $anchor = lc $part{title} =~ s/[^\w -]//gr =~ tr/ /-/r;

			$part{anchor} = $seen{$anchor}++ ? "$anchor-" . ($seen{$anchor} - 1) : $anchor;
		}
		push @parts, \%part;
	}
	return @parts;
}

# A page without its examples.  Signatures, whose fence names no language, stay.
sub prose
{
	my ($page) = @_;

	return $page =~ s{^ *```(\w*)[^\n]*\n(.*?)^ *```$}{$1 ? '' : $2}msger;
}

# Runs a script in one psql session, and returns what went wrong: output that differs
# from the "-->" lines after its statement, and any error or warning that has none.
sub play
{
	my ($conninfo, $directory, $script) = @_;
	my ($transcript, @problems);

	put("$directory/examples", "$script\n-- the end\n");
	IPC::Run::run(
		[ qw(psql -XAtq --echo-all -v SHOW_CONTEXT=never -f examples -F), ' | ', $conninfo ],
		'<', \undef, '>', \$transcript, '2>&1',
		init => sub { chdir $directory or die $! },
		IPC::Run::timeout($PostgreSQL::Test::Utils::timeout_default));

	# psql echoes each line as it reads it, so output lies between two echoes.
	my @lines = "$script\n-- the end\n" =~ /^(?!-->)(.+)\n((?:-->.*\n)*)/mg;
	my ($previous, $shown) = ('', '');

	while (my ($line, $results) = splice @lines, 0, 2)
	{
		my $echo = $shown ? $shown . $line : $line;
		my $output;

		$transcript =~ /\G(.*?)^\Q$echo\E\n/msgc or return (@problems, "psql ended at: $previous");
		$output = $1;
		push @problems, "$previous\n${shown}gave:\n$output" unless agrees($output, $shown);
		($previous, $shown) = ($line, $results);
	}
	return @problems;
}

sub agrees
{
	my ($output, $shown) = @_;
	my $message = qr/^psql:examples:\d+: /m;

	return $output !~ /$message(?!NOTICE)/ unless $shown;
	$output =~ s/$message//g;
	return ($output eq '' ? "(0 rows)\n" : $output) eq $shown =~ s/^--> ?//mgr;
}

1;
