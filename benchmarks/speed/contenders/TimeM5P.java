import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.trees.M5P;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Version;

/**
 * Time M5P on train.csv: java TimeM5P.java TIMINGS LEAST_SECONDS
 *
 * <p>Only the fitting thread's time counts, after a warm-up: compiling and collecting garbage are free.
 */
public class TimeM5P {
  public static void main(String[] arguments) throws Exception {
    Instances train = read("train.csv"), test = read("test.csv");
    double least = Double.parseDouble(arguments[1]), best = Double.POSITIVE_INFINITY;
    M5P model = new M5P();
    secondsPerFit(model, train, 20 * least);
    for (int timing = 0; timing < Integer.parseInt(arguments[0]); timing++) {
      best = Math.min(best, secondsPerFit(model, train, least));
    }
    double squares = 0;
    for (Instance row : test) {
      squares += Math.pow(model.classifyInstance(row) - row.classValue(), 2);
    }
    System.out.println(best + " " + Math.sqrt(squares / test.size()) + " " + Version.VERSION);
  }

  static double secondsPerFit(M5P model, Instances train, double least) throws Exception {
    double start = cpuSeconds();
    int calls = 0;
    do {
      model.buildClassifier(train);
      calls++;
    } while (cpuSeconds() - start < least);
    return (cpuSeconds() - start) / calls;
  }

  static double cpuSeconds() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
  }

  /** Rows of numbers, with the target last. */
  static Instances read(String path) throws Exception {
    List<String> lines = Files.readAllLines(Path.of(path));
    ArrayList<Attribute> columns = new ArrayList<>();
    for (int column = 0; column < lines.get(0).split(",").length; column++) {
      columns.add(new Attribute("x" + column));
    }
    Instances rows = new Instances(path, columns, lines.size());
    rows.setClassIndex(columns.size() - 1);
    for (String line : lines) {
      rows.add(new DenseInstance(1, Arrays.stream(line.split(",")).mapToDouble(Double::parseDouble).toArray()));
    }
    return rows;
  }
}
