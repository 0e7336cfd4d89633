import infodynamics.measures.continuous.ChannelCalculator;
import infodynamics.measures.continuous.ChannelCalculatorCommon;
import infodynamics.measures.continuous.kernel.MutualInfoCalculatorMultiVariateKernel;
import infodynamics.measures.continuous.kernel.TransferEntropyCalculatorKernel;
import infodynamics.measures.continuous.kraskov.MutualInfoCalculatorMultiVariateKraskov1;
import infodynamics.measures.continuous.kraskov.MutualInfoCalculatorMultiVariateKraskov2;
import infodynamics.measures.continuous.kraskov.TransferEntropyCalculatorKraskov;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Times JIDT. Usage: Jidt FILE MEASURE/ESTIMATOR SECONDS [PROPERTY VALUE]...
 *
 * <p>FILE holds one gene a line: a source, its target, the next source, and so on. The first line
 * printed is the calling thread's CPU seconds for one pair, which leaves out garbage collection and
 * compilation. The second is the estimate for the first pair.
 */
public class Jidt {
    static ChannelCalculatorCommon calculator(String name) throws Exception {
        switch (name) {
            case "te/box":
                return new TransferEntropyCalculatorKernel();
            case "te/ksg1":
            case "te/ksg2":
                return new TransferEntropyCalculatorKraskov();
            case "mi/box":
                return new MutualInfoCalculatorMultiVariateKernel();
            case "mi/ksg1":
                return new MutualInfoCalculatorMultiVariateKraskov1();
            case "mi/ksg2":
                return new MutualInfoCalculatorMultiVariateKraskov2();
            default:
                throw new IllegalArgumentException(name);
        }
    }

    static double estimate(ChannelCalculatorCommon calculator, double[] source, double[] target)
            throws Exception {
        calculator.initialise();
        ((ChannelCalculator) calculator).setObservations(source, target);
        return calculator.computeAverageLocalOfObservations();
    }

    static double cpuSeconds() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
    }

    /** Goes through all the pairs, again and again until the time is up. */
    static double secondsPerPair(ChannelCalculatorCommon calculator, double[][] genes, double seconds)
            throws Exception {
        double start = cpuSeconds();
        long pairs = 0;
        do {
            for (int source = 0; source < genes.length; source += 2, pairs++) {
                estimate(calculator, genes[source], genes[source + 1]);
            }
        } while (cpuSeconds() - start < seconds);
        return (cpuSeconds() - start) / pairs;
    }

    public static void main(String[] arguments) throws Exception {
        double[][] genes =
                Files.readAllLines(Path.of(arguments[0])).stream()
                        .map(line -> Arrays.stream(line.split(" ")))
                        .map(cells -> cells.mapToDouble(Double::parseDouble).toArray())
                        .toArray(double[][]::new);
        ChannelCalculatorCommon calculator = calculator(arguments[1]);
        double seconds = Double.parseDouble(arguments[2]);
        for (int key = 3; key < arguments.length; key += 2) {
            calculator.setProperty(arguments[key], arguments[key + 1]);
        }
        secondsPerPair(calculator, genes, seconds); // Warms up the compiler.
        System.out.println(secondsPerPair(calculator, genes, seconds));
        System.out.println(estimate(calculator, genes[0], genes[1]));
    }
}
