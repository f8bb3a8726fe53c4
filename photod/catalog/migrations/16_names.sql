alter table model_versions rename column decision to retake_classifier;
