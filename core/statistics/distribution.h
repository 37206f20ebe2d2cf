/* What a finite number of configurations does to chi-squared and to errors. */
#ifndef LQ_CORE_STATISTICS_DISTRIBUTION_H
#define LQ_CORE_STATISTICS_DISTRIBUTION_H

/* The chance that chi2(a) / a exceeds @p ratio times an independent chi2(b) / b. */
double lq_fisher_tail(double ratio, double a, double b);

/* How much wider than its own estimated error the mean of @p count independent values of this skewness scatters. */
double lq_student_factor(double count, double skewness);

#endif
