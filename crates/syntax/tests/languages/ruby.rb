require «include|"ghost/ghost"»
=begin
ghost
=end
module «module|Shop»
  «constant Shop/LIMIT|LIMIT» = «number|1_000»

  «directive|class» Pantry::«class Shop/Pantry::Shelf|Shelf» < Base
    attr_reader :«member|size», :«member|label»

    def «function|initialize»(«parameter|jars», «parameter|lid» = nil, *«parameter|rest», «parameter|key»: 1, **«parameter|more», &«parameter|block»)
      @«member Shop/Pantry::Shelf/jars|jars» = «local|total» = jars.«ref|class» # ghost
      total = «string|%w[ghost ghost]» + «string|/ghost'/» + «string|?"»
      «local|a», («local|b», *«local|c») = "ghost #{«ref in initialize|total»} ghost", «string|'#{ghost}'»
      jars.each { |«parameter|jar»| list <<«ref|jar» }
      list <<total
      «ref|total»
      report(<<~TEXT, <<-'RAW', «ref|after»)
        ghost's #{«ref|total»} \#{ghost}
        def ghost
      TEXT
        #{ghost}
      RAW
    rescue Full => «local|error»
      for «local|row» in rows do end
    end

    def self.«function|empty?» = «ref in empty?|size».zero?
    def «function|size=»(«parameter|value»); end
    def «function|<<»(«parameter|jar») end
    alias «function|length» size

    class <<self
      def «function Shop/Pantry::Shelf/build|build»; end
    end
  end
end
«variable|shelf» = «ref in -|Shop».build(:«ref|build»)
__END__
ghost
