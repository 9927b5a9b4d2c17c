import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Parses the rules on standard input with an analyser that drops stop words, and prints each mapping. */
public class LoadSynonyms {
    public static void main(String[] arguments) throws Exception {
        var parser = new SolrSynonymParser(true, true, new StandardAnalyzer(EnglishAnalyzer.ENGLISH_STOP_WORDS_SET)) {
            @Override
            public void add(CharsRef from, CharsRef to, boolean keepsOriginal) {
                System.out.writeBytes((from + ">" + to + "\n").replace('\0', ' ').getBytes(StandardCharsets.UTF_8));
                super.add(from, to, keepsOriginal);
            }
        };
        parser.parse(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        parser.build();
        System.out.flush();
    }
}
